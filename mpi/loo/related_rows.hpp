#pragma once

#include "loo/binned_table.hpp"
#include "problem.hpp"

namespace roughcut {

/// The strongest tie that was found between rows.
enum class Tie { none, given, copies, entities, series };

struct RelatedRows {
  /// The problem's attributes, which had to be binned to look.
  BinnedTable binned;
  Tie tie;
  /// Attributes that drift in a series, and whose changes have no tie to the target's.
  std::vector<int> barred = {};
};

/// Collective. Keeps related rows from predicting each other (docs/methods.md). Unless the problem has
/// groups, it leaves out interpolated rows, gives it groups of copies or entities, looks for a series, and
/// notes each find.
RelatedRows group_related_rows(const World& world, Problem& problem);

}  // namespace roughcut
