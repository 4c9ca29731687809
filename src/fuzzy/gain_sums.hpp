#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "exact_sum.hpp"
#include "search/scorer.hpp"

namespace roughcut {

/// The sizes of the groups of rows that a score averages over. A row alone is a group of 1.
struct GroupSizes {
  double rows = 0;
  double groups = 0;
  double squares = 0;
  double largest = 1;

  void add(std::size_t size) {
    const auto n = static_cast<double>(size);
    rows += n;
    groups += 1;
    squares += n * n;
    largest = std::max(largest, n);
  }
};

/// One candidate's partial entropy, and what the standard error of its gain needs. The sums of any split of
/// the groups add up to the same bits.
struct GainSums {
  ExactSum terms;
  ExactSum gains;
  /// These two are divided by the largest group's size, to stay in range.
  ExactSum squared_gains;
  ExactSum sized_gains;

  /// `gain` is the fall in the terms of a whole group of `size` rows.
  void add_group(double gain, std::size_t size, const GroupSizes& all) {
    gains.add(gain);
    const double scaled = gain / all.largest;
    squared_gains.add(scaled * gain);
    sized_gains.add(scaled * static_cast<double>(size));
  }

  /// The error is the cluster-robust one, which for groups of 1 is the sample deviation over √n.
  Score score(const GroupSizes& all) const {
    const double gain = gains.value() / all.rows;
    const double spread =
        all.largest * (squared_gains.value() - 2 * gain * sized_gains.value()) + gain * gain * all.squares;
    const double variance = std::max(0.0, spread) * all.groups / std::max(1.0, all.groups - 1);
    return {.value = terms.value() / all.rows, .gain = gain, .gain_error = std::sqrt(variance) / all.rows};
  }
};

/// The same as the plain sums that ranks add up.
inline std::span<ExactSum> as_sums(std::vector<GainSums>& gains) {
  return {reinterpret_cast<ExactSum*>(gains.data()), gains.size() * sizeof(GainSums) / sizeof(ExactSum)};
}

/// The part of a group whose rows are in so far.
struct OpenGroup {
  double gain = 0;
  std::size_t rows = 0;
};

/// Extensions that go through the rows together, as far as they have got.
struct Batch {
  std::size_t next_row;
  std::vector<GainSums> gains;
  std::vector<OpenGroup> open;

  Batch(std::size_t first_row, std::size_t size) : next_row(first_row), gains(size), open(size) {}

  /// One rank `carries_on` with the sums so far, and the others start from zero.
  Batch(const std::vector<std::int64_t>& state, bool carries_on)
      : Batch(state.front(), state.size() / words) {
    for (std::size_t i = 0; carries_on && i < gains.size(); ++i) {
      Words cells;
      std::copy_n(&state[1 + i * words], words, cells.begin());
      const auto one = __builtin_bit_cast(One, cells);
      gains[i] = one.sums;
      open[i] = one.open;
    }
  }

  /// Past the first, whole numbers that ranks can add up: a group is open on one rank at most.
  std::vector<std::int64_t> as_state() const {
    std::vector<std::int64_t> state{static_cast<std::int64_t>(next_row)};
    for (std::size_t i = 0; i < gains.size(); ++i) {
      const auto cells = __builtin_bit_cast(Words, One{gains[i], open[i]});
      state.insert(state.end(), cells.begin(), cells.end());
    }
    return state;
  }

 private:
  struct One {
    GainSums sums;
    OpenGroup open;
  };
  static constexpr std::size_t words = sizeof(One) / sizeof(std::int64_t);
  using Words = std::array<std::int64_t, words>;
};

}  // namespace roughcut
