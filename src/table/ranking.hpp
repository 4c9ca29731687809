#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "random.hpp"
#include "table/column.hpp"

namespace roughcut {

/// A column's known values in order.
struct Ranking {
  /// The rows with a value, by value and then by row.
  std::vector<std::uint32_t> order;
  std::vector<double> distinct;
  /// Where each distinct value starts in `order`, and then its size.
  std::vector<std::uint32_t> starts;

  std::size_t count(std::size_t place) const { return starts[place + 1] - starts[place]; }
  /// The mean of the ranks, from 1, that a distinct value takes up.
  double mid_rank(std::size_t place) const { return (1.0 + starts[place] + starts[place + 1]) / 2; }

  /// For each of `rows` rows, `of(place of its value)`, or `if_missing`.
  template <class T, class Of>
  std::vector<T> spread(std::size_t rows, T if_missing, const Of& of) const {
    std::vector<T> cells(rows, if_missing);
    for (std::size_t place = 0; place < distinct.size(); ++place) {
      const T cell = of(place);
      for (std::uint32_t i = starts[place]; i < starts[place + 1]; ++i) cells[order[i]] = cell;
    }
    return cells;
  }
};

Ranking rank_values(std::span<const double> values);

/// Codes from 0 for equal values, in order of first appearance. Missing is a value like any other.
std::vector<std::int32_t> code_values(std::span<const double> values);

/// Equal for equal cells, gaps included.
inline std::uint64_t hash_of_cell(double cell, std::uint64_t salt = 0) {
  return mix_bits(salt + std::bit_cast<std::uint64_t>(is_missing(cell) ? missing_cell : cell + 0.0));
}

/// For each hash, the place of the first that equals it.
std::vector<std::uint32_t> first_equals(const std::vector<std::uint64_t>& hashes);

/// For each distinct value, its interval among up to `bins` of nearly equal counts. Equal values stay
/// together.
std::vector<std::int32_t> equal_frequency_bins(const Ranking& ranking, int bins);

}  // namespace roughcut
