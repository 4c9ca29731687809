#pragma once

#include <cstdint>

#include "read/raw_column.hpp"

namespace roughcut {

/// Signs that the last row of a file holds totals. The columns' signs add up.
struct TotalsSigns {
  /// Cells that say Total or the like, where no other row does.
  std::int64_t labels = 0;
  std::int64_t numbers = 0;
  /// Those numbers that are the sum of the cells above, with more weight where chance is out of the question.
  std::int64_t sums = 0;
};

/// The signs in one column of the rows from `first` to `last`.
TotalsSigns totals_signs(const RawColumn& column, std::size_t first, std::size_t last, char decimal);

enum class LastRow { data, totals, unclear };

LastRow judge_last_row(const TotalsSigns& signs);

}  // namespace roughcut
