#include "crisp/reducts.hpp"

#include "crisp/count_scorer.hpp"
#include "search/reduct.hpp"

namespace roughcut {

std::vector<int> needed_attributes(const CodedTable& table, const std::vector<int>& attributes) {
  Request request;
  for (const int attribute : attributes) {
    request.base.push_back({attribute});
    request.extensions.push_back({{attribute, taken_out}});
  }
  const std::vector<ExactSum> bits = TableSums(table).sum({BlockTerm::Kind::conditional_entropy}, request);
  std::vector<int> needed;
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    if (bits[i].value() > 0) needed.push_back(attributes[i]);
  }
  return needed;
}

std::vector<int> greedy_reduct(const CodedTable& table) {
  TableSums sums(table);
  CountScorer scorer(sums, {.fewest_blocks = true}, table.attributes(), table.rows());
  std::vector<int> reduct;
  for (const Member& member : find_reduct(scorer, {}).selection.chosen) reduct.push_back(member.attribute);
  return reduct;
}

}  // namespace roughcut
