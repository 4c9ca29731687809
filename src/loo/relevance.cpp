#include "loo/relevance.hpp"

namespace roughcut {

Relevance::Relevance(const ScoreTests& tests)
    : tests_(tests),
      alone_(tests({})),
      relevant_below_(relevance_limit(alone_.p_values)),
      barred_(alone_.barred.begin(), alone_.barred.end()) {}

const std::vector<int>& Relevance::near_copies_of(int attribute) {
  if (!near_copies_.contains(attribute))
    near_copies_[attribute] = tests_({.kind = TestRequest::Kind::copies, .chosen = {attribute}}).near_copies;
  return near_copies_[attribute];
}

std::vector<bool> Relevance::known_to_tell(const Subset& chosen) {
  const std::vector<double>& p_values = alone_.p_values;
  std::vector<bool> known(p_values.size(), true);
  for (const int attribute : barred_) known[attribute] = false;
  for (const Member& member : chosen) {
    known[member.attribute] = false;
    for (const int copy : near_copies_of(member.attribute)) known[copy] = false;
  }
  std::vector<double> others;
  for (std::size_t a = 0; a < known.size(); ++a) {
    if (known[a]) others.push_back(p_values[a]);
  }
  const double limit = relevance_limit(others);
  for (std::size_t a = 0; a < known.size(); ++a) known[a] = known[a] && p_values[a] < limit;
  return known;
}

}  // namespace roughcut
