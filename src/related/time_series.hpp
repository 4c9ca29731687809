#pragma once

#include "related/row_probe.hpp"
#include "table/problem.hpp"

namespace roughcut {

/// A table whose rows follow each other in time.
struct TimeSeries {
  /// The rows in order of time, or nothing if that is the table's order.
  std::vector<std::uint32_t> by_time;
  /// Attributes that drift, and whose changes have no tie to the target's.
  std::vector<int> barred;
};

/// Collective. Looks in the table's order, in that of several series that take turns, and in that of each
/// column of dates.
std::optional<TimeSeries> find_series(const Comm& comm, const Problem& problem, const BinnedTable& table,
                                      const std::vector<Variety>& varieties, const std::vector<int>& fine);

}  // namespace roughcut
