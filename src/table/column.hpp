#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace roughcut {

enum class ColumnType { numeric, categorical };

/// What a numeric column's values stand for: dates are seconds since 1970, and times seconds since midnight.
enum class Quantity { number, date, time };

inline constexpr double missing_cell = std::numeric_limits<double>::quiet_NaN();

inline bool is_missing(double cell) {
  return std::isnan(cell);
}

/// Says which rows a column's values are for, if it does not have one for each. Typing and coding such a
/// column need not know: its values are the listed cells and one usual cell, in the order of their rows.
struct SparseRows {
  /// The rows of the table, or 0 if the column is dense.
  std::size_t total = 0;
  /// Each value's row.
  std::vector<std::uint32_t> listed = {};
  /// The value that also stands for every row that is not listed.
  std::size_t usual = 0;

  bool is_sparse() const { return total > 0; }
  std::size_t unlisted() const { return total - listed.size(); }
};

struct Column {
  std::string name;
  ColumnType type = ColumnType::numeric;
  /// A finite number, an index into `levels`, or `missing_cell`.
  std::vector<double> values = {};
  /// A categorical column's texts, in order of first appearance.
  std::vector<std::string> levels = {};
  Quantity quantity = Quantity::number;
  SparseRows sparse = {};

  /// What the ranks that do not own the column know of it.
  Column without_cells() const { return {.name = name, .type = type, .quantity = quantity}; }
};

/// The values at these rows, in that order.
template <class List>
auto at_rows(const List& values, std::span<const std::uint32_t> rows) {
  std::vector<typename List::value_type> chosen(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) chosen[i] = values[rows[i]];
  return chosen;
}

}  // namespace roughcut
