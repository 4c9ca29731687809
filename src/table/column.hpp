#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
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

struct Column {
  std::string name;
  ColumnType type = ColumnType::numeric;
  /// A finite number, an index into `levels`, or `missing_cell`.
  std::vector<double> values = {};
  /// A categorical column's texts, in order of first appearance.
  std::vector<std::string> levels = {};
  Quantity quantity = Quantity::number;
};

/// Whole columns dealt out among ranks. Every rank knows each column's name and type;
/// only its owner holds the values and levels.
struct DealtTable {
  std::size_t rows = 0;
  std::vector<Column> columns;
  std::vector<int> owners;

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(columns.size());
    for (const Column& column : columns) all.push_back(column.name);
    return all;
  }
};

}  // namespace roughcut
