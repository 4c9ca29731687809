#include "table/sparse.hpp"

#include <algorithm>
#include <utility>

namespace roughcut {
namespace {

std::vector<double> spread(std::span<const double> values, std::span<const std::uint32_t> listed,
                           std::size_t rows, double usual) {
  std::vector<double> cells(rows, usual);
  for (std::size_t i = 0; i < listed.size(); ++i) cells[listed[i]] = values[i];
  return cells;
}

}  // namespace

void fill_unlisted(std::vector<double>& values, SparseRows& sparse, std::size_t rows, double usual) {
  if (4 * values.size() >= rows) {
    values = spread(values, std::exchange(sparse, {}).listed, rows, usual);
    return;
  }
  std::uint32_t first = 0;
  while (first < sparse.listed.size() && sparse.listed[first] == first) ++first;
  values.insert(values.begin() + first, usual);
  sparse.listed.insert(sparse.listed.begin() + first, first);
  sparse.usual = first;
  sparse.total = rows;
}

Column dense_copy(const Column& column, const SparseRows& sparse) {
  Column dense = column;
  if (sparse.is_sparse())
    dense.values = spread(column.values, sparse.listed, sparse.total, column.values[sparse.usual]);
  return dense;
}

std::size_t count_missing(const Column& column, const SparseRows& sparse) {
  const bool gaps_are_usual = sparse.is_sparse() && is_missing(column.values[sparse.usual]);
  return count_missing(column.values) + (gaps_are_usual ? sparse.unlisted() : 0);
}

void keep_rows(Column& column, SparseRows& sparse, std::span<const std::uint32_t> rows) {
  if (!sparse.is_sparse()) return keep_rows(column, rows);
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

std::string why_useless(const Column& column, const SparseRows& sparse, MissingRule missing) {
  std::string reason = why_useless(column, missing);
  // The listed cells alone may look like an identifier.
  const bool is_in_doubt = sparse.is_sparse() && !reason.empty() && column.levels.size() > 1;
  if (is_in_doubt) reason = why_useless(dense_copy(column, sparse), missing);
  return reason;
}

}  // namespace roughcut
