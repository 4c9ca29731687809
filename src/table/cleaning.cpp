#include "table/cleaning.hpp"

#include <algorithm>
#include <unordered_map>

namespace roughcut {
namespace {

/// In a smaller table, distinct values in every row are no sign of an identifier.
constexpr std::size_t fewest_rows_for_identifiers = 8;

bool is_text_identifier(const Column& column) {
  if (column.type != ColumnType::categorical || column.values.size() < fewest_rows_for_identifiers)
    return false;
  const auto is_nearly_all = [&](std::size_t rows) { return 100 * rows >= 95 * column.values.size(); };
  if (!is_nearly_all(column.levels.size())) return false;
  std::vector<std::uint32_t> counts(column.levels.size());
  for (const double cell : column.values) {
    if (!is_missing(cell)) ++counts[static_cast<std::size_t>(cell)];
  }
  return is_nearly_all(std::count(counts.begin(), counts.end(), 1U));
}

}  // namespace

std::size_t count_missing(std::span<const double> values) {
  return std::count_if(values.begin(), values.end(), is_missing);
}

void keep_rows(Column& column, std::span<const std::uint32_t> rows) {
  if (rows.size() == column.values.size()) return;
  for (std::size_t i = 0; i < rows.size(); ++i) column.values[i] = column.values[rows[i]];
  column.values.resize(rows.size());
}

double known_mean(std::span<const double> values) {
  const std::size_t known = values.size() - count_missing(values);
  if (known == 0) return missing_cell;
  const double origin = *std::find_if_not(values.begin(), values.end(), is_missing);
  long double sum = 0;
  long double reach = 0;
  for (const double cell : values) {
    if (is_missing(cell)) continue;
    const long double offset = static_cast<long double>(cell) - origin;
    sum += offset;
    reach = std::max(reach, std::abs(offset));
  }
  const auto mean = static_cast<double>(origin + sum / known);
  // The mean of 0.1, 0.2 and 0.3 is 0.2, whatever rounding says: ranks and `equal` would tell the two apart.
  const auto is_mean = [&](double cell) { return std::abs(cell - mean) <= 4e-16 * (reach + std::abs(mean)); };
  const auto same = std::find_if(values.begin(), values.end(), is_mean);
  return same == values.end() ? mean : *same;
}

bool is_row_counter(const Column& column) {
  const std::vector<double>& values = column.values;
  if (column.type != ColumnType::numeric || values.size() < fewest_rows_for_identifiers) return false;
  std::unordered_map<double, std::size_t> rises;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values[row] != std::floor(values[row]) || (row > 0 && values[row] <= values[row - 1])) return false;
    if (row > 0) ++rises[values[row] - values[row - 1]];
  }
  const std::size_t by_one = rises[1];
  return std::all_of(rises.begin(), rises.end(),
                     [&](const auto& rise) { return rise.first == 1 || rise.second < by_one; });
}

std::string why_useless(const Column& column, MissingRule missing) {
  const std::vector<double>& values = column.values;
  const auto known = std::find_if_not(values.begin(), values.end(), is_missing);
  if (known == values.end()) return "no values";
  if (std::all_of(known, values.end(), [&](double cell) { return is_missing(cell) || cell == *known; })) {
    if (count_missing(values) == 0) return "one value";
    if (missing == MissingRule::mean && column.type == ColumnType::numeric)
      return "one value once gaps are filled";
  }
  return is_text_identifier(column) ? "identifier: nearly every row has a value of its own" : "";
}

}  // namespace roughcut
