#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "table/column.hpp"

namespace roughcut {

/// A column in a byte a cell: a number's quantile, or a category's place by frequency, the rare ones pooled.
struct Outline {
  static constexpr std::uint8_t gap = 255;

  bool ordered = false;
  std::vector<std::uint8_t> codes;
};

Outline outline_of(const Column& column, std::span<const std::uint32_t> rows);

/// Merges each row's group with those of its near copies: rows far closer to it than the next nearest are,
/// in a table where rows otherwise lie far apart. Does nothing unless a probe finds that they are common,
/// and then costs n². Groups are coded from 0, by first appearance.
void group_near_copies(std::span<const Outline> columns, std::vector<std::int32_t>& groups);

}  // namespace roughcut
