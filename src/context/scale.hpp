#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "table/column.hpp"

namespace roughcut::formal {

/// How one column's cells become attributes. A cell has at most one code, and a code is an attribute.
struct Scale {
  enum class Kind { yes_no, intervals, categories };
  /// The code of a "no", which is no attribute.
  static constexpr std::int32_t no = -1;
  static constexpr std::int32_t not_seen = -2;

  std::string column;
  Kind kind = Kind::categories;
  /// Whether its categories were text, so that later cells must be read as text although they look like
  /// numbers.
  bool is_text = false;
  /// For each code. "Yes" has code 0, and intervals the first codes.
  std::vector<std::string> labels = {};
  /// Ascending. A cut belongs to the interval below it, and the outer intervals are open-ended.
  std::vector<double> cuts = {};
  /// The code of a missing cell: one of its own, the mean's, `no` or `not_seen`.
  std::int32_t gap_code = not_seen;

  std::string attribute_name(std::size_t code) const;
};

inline auto fields_of(Scale& scale) {
  auto& [column, kind, is_text, labels, cuts, gap_code] = scale;
  return std::tie(column, kind, is_text, labels, cuts, gap_code);
}

/// Whether the column holds 0/1, true/false, yes/no or x/blank, and nothing else but gaps.
bool is_yes_no(const Column& column);

/// Categories have no codes until `code_cells` meets them. With `fill_gaps`, a missing number counts as the
/// mean.
Scale learn_scale(const Column& column, int bins, bool fill_gaps);

/// Each cell's code. A category or a gap that the scale has not met gets the next one.
/// Throws a `bad_data` Error for text in a column of intervals.
std::vector<std::int32_t> code_cells(Scale& scale, const Column& column);

}  // namespace roughcut::formal
