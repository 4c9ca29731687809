#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace roughcut {

/// A permutation test of many weak columns at once. Each may be no more than chance gives the best of so
/// many, while together they stand far out. Shuffling the target keeps their ties to each other.
class ShuffleTest {
 public:
  /// Takes the target's grid places on some unrelated rows.
  ShuffleTest(std::vector<std::uint8_t> target, std::uint64_t seed);

  /// For the target and then each shuffle of it, the sum of the columns' evidence. Whole numbers, which ranks
  /// can add up.
  std::vector<std::int64_t> sums;

  /// Adds a column's grid places on the same rows.
  void add(std::span<const std::uint8_t> places);
  double p_value() const;

 private:
  /// One set of bits after another: whether each row is in the upper half of the grid.
  std::vector<std::uint64_t> targets_;
  double target_ones_;
};

}  // namespace roughcut
