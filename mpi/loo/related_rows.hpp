#pragma once

#include "loo/binned_table.hpp"
#include "problem.hpp"

namespace roughcut {

struct RelatedRows {
  /// The problem's attributes, which had to be binned to look.
  BinnedTable binned;
  bool is_series = false;
  /// Attributes that drift in a series, and whose changes have no tie to the target's.
  std::vector<int> barred = {};
};

/// Collective. Keeps related rows from predicting each other (docs/default-method.md). Unless the problem has
/// groups, it leaves out interpolated rows, gives it groups of copies or entities, looks for a series, and
/// notes each find.
RelatedRows group_related_rows(const World& world, Problem& problem);

}  // namespace roughcut
