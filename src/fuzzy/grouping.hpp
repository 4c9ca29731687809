#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace roughcut {

/// A whole attribute under a triangle without a floor.
struct Axis {
  /// For each row, the place of its value among `positions`.
  std::vector<std::uint32_t> codes;
  /// In widths, rising.
  std::vector<double> positions;

  static Axis of(std::span<const double> cells);
  double at(std::uint32_t row) const { return positions[codes[row]]; }
  /// Whether it relates no unequal values.
  bool is_discrete() const;
};

struct WeightedAxis {
  const Axis* axis;
  int weight;
};

/// Rows that are equal on some attributes form a *point*. Those equal on the discrete ones form a *cell*, and
/// no row is related to one of another cell.
struct GroupedRow {
  std::uint32_t row;
  std::uint32_t cell;
  std::uint32_t point;
  /// For sorting.
  std::uint32_t key;
};

/// Cells and points are each contiguous, and numbered in order.
using Grouping = std::vector<GroupedRow>;

Grouping as_one_point(std::size_t rows);

/// Splits by one more attribute, in linear time.
void refine(Grouping& grouping, const Axis& axis);

/// A stable counting sort.
template <class Key>
void sort_by(Grouping& grouping, std::size_t keys, const Key& key_of) {
  if (keys < 2) return;
  std::vector<std::uint32_t> starts(keys + 1);
  for (const GroupedRow& one : grouping) ++starts[key_of(one) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  // Kept between calls, since fresh pages cost more than the sort.
  thread_local Grouping sorted;
  sorted.resize(grouping.size());
  for (const GroupedRow& one : grouping) sorted[starts[key_of(one)]++] = one;
  grouping.swap(sorted);
}

}  // namespace roughcut
