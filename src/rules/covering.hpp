#pragma once

#include <functional>

#include "crisp/granules.hpp"
#include "rules/row_index.hpp"

/// What value reduction and LEM2 share. Their rows are the entries of granules.
namespace roughcut {

/// Rows that one class's rules must cover, and rows that they must not match.
struct Goal {
  std::int32_t decision;
  BitSet wanted;
  BitSet forbidden;
  /// For any thread to call, as a measure of progress.
  std::function<void(Row)> report_covered = {};
};

/// Drops, from the first to the last, each condition without which no forbidden row matches.
void drop_needless_conditions(std::vector<Condition>& conditions, const RowIndex& index, const Goal& goal);

/// Each list of conditions matches some wanted rows and no forbidden one, and together they match all wanted.
using Cover = std::vector<std::vector<Condition>>;

/// Covers the goals of each class, and drops the rules that the others make redundant, the weakest first.
/// Certain rules come first, then by class, then by falling support. Threads share the goals if
/// `in_parallel`.
std::vector<Rule> cover_classes(const Granules& granules, const RowIndex& index, RuleKinds kinds,
                                bool in_parallel, const ShareDone& progress,
                                const std::function<Cover(const Goal&)>& cover);

}  // namespace roughcut
