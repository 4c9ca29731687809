#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

/// Loops in which no step waits for the one before.
namespace roughcut {

/// Σ term(i) over i below `count`, a multiple of 4. It keeps four sums, so the compiler can make
/// vector code without changing the order of any addition.
template <class Term>
double interleaved_sum(std::size_t count, const Term& term) {
  constexpr std::size_t ways = 4;
  std::array<double, ways> sums{};
  for (std::size_t i = 0; i < count; i += ways) {
    for (std::size_t way = 0; way < ways; ++way) sums[way] += term(i + way);
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

inline constexpr std::size_t counters_a_bin = 4;

/// Counts the rows of each `bin_of(row)` into the first of `counters`, which are zeros, `counters_a_bin` for
/// each bin. Rows take turns among a bin's counters, so that a run of one bin does not wait on a single one.
template <class BinOf>
void interleaved_count(std::size_t rows, const BinOf& bin_of, std::span<std::uint32_t> counters) {
  const std::size_t bins = counters.size() / counters_a_bin;
  std::size_t row = 0;
  for (; row + counters_a_bin <= rows; row += counters_a_bin) {
    for (std::size_t way = 0; way < counters_a_bin; ++way) ++counters[way * bins + bin_of(row + way)];
  }
  for (; row < rows; ++row) ++counters[bin_of(row)];
  for (std::size_t way = 1; way < counters_a_bin; ++way) {
    for (std::size_t bin = 0; bin < bins; ++bin) counters[bin] += counters[way * bins + bin];
  }
}

}  // namespace roughcut
