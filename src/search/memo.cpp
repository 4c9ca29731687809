#include "search/memo.hpp"

#include "random.hpp"

namespace roughcut {

std::vector<Score> Memo::score(const Request& request) {
  const auto extended = [](Key key, const Subset& subset) {
    const auto absorb = [&](std::uint64_t word) {
      key = {mix_bits(key.first + word), mix_bits(key.second ^ (key.first + ~word))};
    };
    absorb(subset.size() + 1);
    for (const Member& member : subset)
      absorb(static_cast<std::uint64_t>(member.attribute) << 32 | member.weight);
    return key;
  };
  const Key base = extended(
      {mix_bits(2 * request.sample_rows + (request.with_errors ? 1 : 0)), request.first_row}, request.base);
  Request fresh = request;
  std::erase_if(fresh.extensions,
                [&](const Subset& extension) { return known_.contains(extended(base, extension)); });
  if (!fresh.extensions.empty()) {
    const std::vector<Score> scores = engine_.score(fresh);
    for (std::size_t i = 0; i < scores.size(); ++i) known_[extended(base, fresh.extensions[i])] = scores[i];
  }
  std::vector<Score> scores;
  scores.reserve(request.extensions.size());
  for (const Subset& extension : request.extensions) scores.push_back(known_.at(extended(base, extension)));
  return scores;
}

}  // namespace roughcut
