#include "crisp/reducts.hpp"
#include "rules/covering.hpp"
#include "rules/learners.hpp"

namespace roughcut {
namespace {

Cover reduce_rows(const RowIndex& index, const Goal& goal) {
  const CodedTable& table = index.table;
  std::vector<Row> rows;
  index.for_each_match({}, goal.wanted, [&](Row row) {
    if (table.classes[row] == goal.decision) rows.push_back(row);
  });
  Cover cover(rows.size());
#pragma omp parallel for schedule(dynamic, 64) if (rows.size() > 64)
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // The attributes chosen last tell least, so they are the first to be offered up.
    std::vector<Condition> conditions;
    for (int a = table.attributes(); a-- > 0;) conditions.push_back({a, table.columns[a][rows[i]]});
    drop_needless_conditions(conditions, index, goal);
    cover[i].assign(conditions.begin(), conditions.end());
    goal.report_covered(rows[i]);
  }
  return cover;
}

}  // namespace

ReducedRules value_reduction(const Granules& granules, RuleKinds kinds, const ShareDone& progress) {
  const Preserve preserve =
      kinds == RuleKinds::certain ? Preserve::positive_region : Preserve::generalized_decision;
  ReducedRules found{greedy_reduct(consistent_form(granules, preserve)), {}};
  CodedTable reduced{{}, granules.entries.classes};
  for (const int attribute : found.reduct) reduced.columns.push_back(granules.entries.columns[attribute]);
  const Granules merged = granulate(reduced, granules.counts);
  const RowIndex index(merged.entries);
  found.rules = cover_classes(merged, index, kinds, false, progress,
                              [&](const Goal& goal) { return reduce_rows(index, goal); });
  for (Rule& rule : found.rules) {
    for (Condition& condition : rule.conditions) condition.attribute = found.reduct[condition.attribute];
    std::sort(rule.conditions.begin(), rule.conditions.end());
  }
  return found;
}

}  // namespace roughcut
