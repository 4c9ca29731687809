#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// Finds entities that no column names, such as customers with a row for each month. They show as rows that
/// agree exactly on several unrelated columns, far more often than chance allows, and on the target too.
namespace roughcut {

/// A gap that may hide any value.
inline constexpr std::uint32_t stray_gap = ~0U;

/// A column on a sample of rows.
struct SampledCell {
  /// The place of the sample's first row with the same value, or `stray_gap`.
  std::uint32_t first_equal;
  /// Its `grid_places`.
  std::uint8_t place;
};
using SampledColumn = std::vector<SampledCell>;

/// The places of the columns that stay fixed for each entity, or none. `target` is an ordered one's ranks,
/// and else its classes.
std::vector<std::size_t> find_fixed_columns(const std::vector<SampledColumn>& columns,
                                            std::span<const double> target, bool target_is_ordered);

}  // namespace roughcut
