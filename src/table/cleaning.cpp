#include "table/cleaning.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "table/ranking.hpp"
#include "table/sparse.hpp"

namespace roughcut {
namespace {

/// In a smaller table, distinct values in every row are no sign of an identifier.
constexpr std::size_t fewest_rows_for_identifiers = 8;
/// Where chance would give this many repeats, it gives none once in 20,000 tables.
constexpr double repeats_by_chance = 10;
constexpr double telling_p_value = 1e-3;

bool is_text_identifier(const Column& column) {
  if (column.type != ColumnType::categorical || column.values.size() < fewest_rows_for_identifiers)
    return false;
  const auto is_nearly_all = [&](std::size_t rows) { return 100 * rows >= 95 * column.values.size(); };
  if (!is_nearly_all(column.levels.size())) return false;
  // The listed cells alone may look like one.
  if (column.sparse.is_sparse()) return is_text_identifier(dense_copy(column));
  std::vector<std::uint32_t> counts(column.levels.size());
  for (const double cell : column.values) {
    if (!is_missing(cell)) ++counts[static_cast<std::size_t>(cell)];
  }
  return is_nearly_all(std::count(counts.begin(), counts.end(), 1U));
}

void keep_listed_rows(Column& column, std::span<const std::uint32_t> rows) {
  SparseRows& sparse = column.sparse;
  const std::vector<double> values = std::exchange(column.values, {});
  const SparseRows before = std::exchange(sparse, {});
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto found = std::lower_bound(rows.begin(), rows.end(), before.listed[i]);
    if (i == before.usual || found == rows.end() || *found != before.listed[i]) continue;
    column.values.push_back(values[i]);
    sparse.listed.push_back(found - rows.begin());
  }
  fill_unlisted(column.values, sparse, rows.size(), values[before.usual]);
}

}  // namespace

std::size_t count_missing(std::span<const double> values) {
  return std::count_if(values.begin(), values.end(), [](double cell) { return is_missing(cell); });
}

std::size_t count_missing(const Column& column) {
  const bool gaps_are_usual = column.sparse.is_sparse() && is_missing(column.values[column.sparse.usual]);
  return count_missing(column.values) + (gaps_are_usual ? column.sparse.unlisted() : 0);
}

void keep_rows(Column& column, std::span<const std::uint32_t> rows) {
  if (column.sparse.is_sparse()) return keep_listed_rows(column, rows);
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
  if (column.type != ColumnType::numeric || column.sparse.is_sparse() ||
      values.size() < fewest_rows_for_identifiers)
    return false;
  std::unordered_map<double, std::size_t> rises;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values[row] != std::floor(values[row]) || (row > 0 && values[row] <= values[row - 1])) return false;
    if (row > 0) ++rises[values[row] - values[row - 1]];
  }
  const std::size_t by_one = rises[1];
  return std::all_of(rises.begin(), rises.end(),
                     [&](const auto& rise) { return rise.first == 1 || rise.second < by_one; });
}

bool is_serial_number(const Column& column) {
  const std::vector<double>& values = column.values;
  if (column.type != ColumnType::numeric || column.quantity != Quantity::number || column.sparse.is_sparse())
    return false;
  double least = values.front();
  double most = least;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values[row] != std::floor(values[row]) || (row > 0 && values[row] == values[row - 1])) return false;
    least = std::min(least, values[row]);
    most = std::max(most, values[row]);
  }
  const auto rows = static_cast<double>(values.size());
  const double range = most - least + 1;
  return range >= rows && rows * rows / (2 * range) >= repeats_by_chance &&
         rank_values(values).distinct.size() == values.size();
}

bool has_telling_placeholder(const Column& column, std::span<const std::int32_t> classes) {
  if (column.type != ColumnType::categorical || column.values.size() != classes.size()) return false;
  const auto level_of = [&](std::size_t row) {
    return is_missing(column.values[row]) ? column.levels.size()
                                          : static_cast<std::size_t>(column.values[row]);
  };
  std::vector<std::uint32_t> counts(column.levels.size() + 1);
  std::vector<double> class_rows(count_codes(classes));
  for (std::size_t row = 0; row < classes.size(); ++row) {
    ++counts[level_of(row)];
    ++class_rows[classes[row]];
  }
  std::map<std::pair<std::size_t, std::int32_t>, double> together;
  for (std::size_t row = 0; row < classes.size(); ++row) {
    if (counts[level_of(row)] >= fewest_rows_for_identifiers) ++together[{level_of(row), classes[row]}];
  }
  // By Chernoff's bound, a value has so many rows of one class by chance less often than e^−(rows ×
  // divergence).
  return std::any_of(together.begin(), together.end(), [&](const auto& cell) {
    const double rows = counts[cell.first.first];
    const double share = cell.second / rows;
    const double usual = class_rows[cell.first.second] / static_cast<double>(classes.size());
    const double divergence =
        share * std::log(share / usual) + (share < 1 ? (1 - share) * std::log((1 - share) / (1 - usual)) : 0);
    return share > usual &&
           std::exp(-rows * divergence) * static_cast<double>(together.size()) < telling_p_value;
  });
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
