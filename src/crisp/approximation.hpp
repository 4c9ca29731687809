#pragma once

#include "crisp/partition.hpp"

namespace roughcut {

/// What some attributes can say of one class.
struct Approximation {
  std::size_t rows = 0;
  /// The rows of the blocks with at least the precision's share in the class.
  std::size_t lower = 0;
  /// The rows of the blocks with less than the precision's share outside the class.
  std::size_t upper = 0;
  /// Those rows, ascending, if they were asked for.
  std::vector<Row> lower_rows;
  std::vector<Row> upper_rows;
};

/// `blocks` has each row's block. A precision of 1 gives Pawlak's approximations, and one below it Ziarko's.
std::vector<Approximation> approximate(const Codes& blocks, std::span<const std::int32_t> classes,
                                       std::size_t class_count, double precision, bool list_rows);

}  // namespace roughcut
