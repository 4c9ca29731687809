#pragma once

#include <bitset>
#include <optional>
#include <utility>

#include "read/dates.hpp"

namespace roughcut {

/// The years in a column of dates, which tell the century of those that have two digits.
class Years {
 public:
  void add(const Moment& moment);

  /// The first and last of the two-digit years, placed so that all of the column's years lie closest
  /// together. Of equal spans it takes the one nearest to 1990. None if all years are written in full.
  std::optional<std::pair<int, int>> span_of_short_ones() const;

 private:
  std::bitset<100> short_;
  /// The first and last of those written in full.
  std::optional<std::pair<int, int>> full_;
};

}  // namespace roughcut
