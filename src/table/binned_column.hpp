#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "default_method.hpp"
#include "table/column.hpp"

namespace roughcut {

/// A column as codes of a few levels: a number's quantiles, rising, or categories, the commonest first with
/// the rare ones pooled behind them. The last level is that of the gaps. A level may have no rows.
struct BinnedColumn {
  bool ordered = false;
  /// For each level the rows of all before it, and then all rows.
  std::vector<std::uint32_t> starts = {};
  std::vector<std::uint16_t> codes = {};

  std::size_t levels() const { return starts.size() - 1; }
  std::size_t gap() const { return levels() - 1; }
  std::size_t count(std::size_t level) const { return starts[level + 1] - starts[level]; }
  std::size_t known() const { return starts[gap()]; }
  /// The middle of a level's ranks among the known values, from 0 to 1.
  double quantile(std::size_t level) const {
    return (starts[level] + starts[level + 1]) / (2 * static_cast<double>(known()) + 1e-9);
  }
  /// Sets `starts` from `codes`.
  void count_levels(std::size_t levels);
};

/// Costs O(rows): only some of a number's cells are sorted.
BinnedColumn bin_column(const Column& column, std::size_t quantiles = loo::quantiles);

/// Whole numbers as categories, if they repeat and have more values than a curve could follow.
std::optional<BinnedColumn> bin_as_codes(const Column& column);

/// Whether its gaps are few enough to be lost values, and not a state that rows share.
bool has_stray_gaps(const BinnedColumn& column);

/// For each level, a byte that is near for near numbers, and scattered for categories. Stray gaps get 255,
/// and others 254.
std::vector<std::uint8_t> sketch_bytes(const BinnedColumn& column);

/// A side of the finest grid on which columns are crossed.
inline constexpr std::size_t grid_side = 16;

/// For each level its place along a side of the grid. Numbers keep their order, with the gaps last.
std::vector<std::uint8_t> grid_places(const BinnedColumn& column);

/// −log₂ of the chance that two rows have the same level.
double surprise_of(const BinnedColumn& column);

}  // namespace roughcut
