#pragma once

#include "api/config.hpp"
#include "related/time_series.hpp"
#include "table/problem.hpp"

namespace roughcut {

struct RelatedRows {
  /// The problem's attributes, which had to be binned to look.
  BinnedTable binned;
  std::optional<TimeSeries> series = {};
};

/// Collective. Keeps related rows from predicting each other (docs/default-method.md). Unless the problem has
/// groups, it leaves out interpolated rows, gives it groups of copies or entities, looks for a series, and
/// notes each find.
RelatedRows group_related_rows(const Comm& comm, Problem& problem, InDoubt in_doubt);

}  // namespace roughcut
