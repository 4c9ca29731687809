#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <span>
#include <vector>

#include "default_method.hpp"

namespace roughcut {

/// A row in a byte for each of a few columns.
using Sketch = std::array<std::uint8_t, loo::sketch_columns>;

struct Neighbour {
  std::int32_t distance;
  std::uint32_t row;

  auto operator<=>(const Neighbour&) const = default;
};

/// Every row's sketch. The distance between two rows is Σ |a − b| over the columns that both have, scaled up
/// to all columns.
class Sketches {
 public:
  /// The byte of a gap that may hide any value.
  static constexpr std::uint8_t unknown = 255;
  static constexpr int far = std::numeric_limits<int>::max();

  Sketches() = default;
  explicit Sketches(const std::vector<std::vector<std::uint8_t>>& columns);

  std::size_t size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }
  int width() const { return width_; }
  const Sketch& operator[](std::size_t row) const { return rows_[row]; }

  /// The distance before it is scaled up, which is quick to find.
  int least_distance(std::uint32_t first, std::uint32_t second) const {
    if ((gaps_[first] | gaps_[second]) == 0) return sum_of_differences(rows_[first], rows_[second]);
    Sketch a = rows_[first];
    Sketch b = rows_[second];
    for (std::size_t i = 0; i < a.size(); ++i) {
      const std::uint8_t hidden = std::max(a[i], b[i]) == unknown ? unknown : 0;
      a[i] |= hidden;
      b[i] |= hidden;
    }
    return sum_of_differences(a, b);
  }
  int shared_columns(std::uint32_t first, std::uint32_t second) const {
    return width_ - std::popcount(gaps_[first] | gaps_[second]);
  }
  /// Whether so many shared columns are enough for two near rows to be more than a coincidence.
  bool are_enough(int shared) const { return 3 * shared >= 2 * width_; }

  /// For each of `probes`, its `count` nearest among the other rows of `among`, nearest first. A row with
  /// which it shares too few columns is `far`.
  std::vector<std::vector<Neighbour>> nearest(std::span<const std::uint32_t> probes,
                                              std::span<const std::uint32_t> among, std::size_t count) const;

  /// Cuts `rows` into blocks of near rows, at medians along seeded lines, and puts each block's together.
  /// Returns the blocks.
  std::vector<std::span<const std::uint32_t>> cut(std::span<std::uint32_t> rows, std::size_t block_rows,
                                                  std::uint64_t seed) const;

 private:
  static int sum_of_differences(const Sketch& a, const Sketch& b) {
    int sum = 0;
    // Kept as a loop, which the compiler turns into one instruction for a vector of bytes.
#pragma GCC unroll 1
    for (std::size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
    return sum;
  }

  std::vector<Sketch> rows_;
  /// For each row, a bit for each column that is unknown.
  std::vector<std::uint32_t> gaps_;
  static_assert(loo::sketch_columns <= 32);
  int width_ = 0;
};

}  // namespace roughcut
