#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <vector>

#include "default_method.hpp"

/// Near copies are rows far closer to each other than to any other row. The distance between two rows is the
/// sum of the differences between their sketches.
namespace roughcut {

/// A row in a byte for each of the most varied columns.
using Sketch = std::array<std::uint8_t, loo::sketch_columns>;

std::vector<Sketch> sketch_rows(const std::vector<std::vector<std::uint8_t>>& columns);

inline int distance_between(const Sketch& a, const Sketch& b) {
  int distance = 0;
  // Kept as a loop, which the compiler turns into one instruction for a vector of bytes.
#pragma GCC unroll 1
  for (std::size_t i = 0; i < a.size(); ++i) distance += std::abs(a[i] - b[i]);
  return distance;
}

struct Neighbour {
  std::int32_t distance;
  std::uint32_t row;

  auto operator<=>(const Neighbour&) const = default;
};

/// For each of `probes`, its `count` nearest among the other rows of `among`, nearest first.
std::vector<std::vector<Neighbour>> nearest_rows(const std::vector<Sketch>& sketches,
                                                 std::span<const std::uint32_t> probes,
                                                 std::span<const std::uint32_t> among, std::size_t count);

/// The distance, up to `widest`, within which rows are copies, if this `share` of the probes has rows that
/// near and hardly any of those has a row a little farther. A list that ends before that clear stretch does
/// counts against it.
std::optional<int> copy_radius(const std::vector<std::vector<Neighbour>>& probes, int widest, double share);

/// Whether most of the probes that have copies also have a row that differs in just one column. Their copies
/// are then only the commonest combinations of a few values.
bool are_crowded(const std::vector<Sketch>& sketches, std::span<const std::uint32_t> probes,
                 const std::vector<std::vector<Neighbour>>& nearest, int radius);

/// Cuts `rows` into blocks of near rows, at medians along seeded lines, and puts each block's together.
/// Returns the blocks.
std::vector<std::span<const std::uint32_t>> cut_by_sketch(const std::vector<Sketch>& sketches,
                                                          std::span<std::uint32_t> rows,
                                                          std::size_t block_rows, std::uint64_t seed);

/// For each row, a row that stands for it and all that it reaches by steps within the radius. Rows meet in
/// the blocks of several seeded cuts, so this costs O(rows × log rows).
std::vector<double> join_near_copies(const std::vector<Sketch>& sketches, int radius);

}  // namespace roughcut
