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

Column dense_copy(const Column& column) {
  Column dense = column;
  if (const SparseRows sparse = std::exchange(dense.sparse, {}); sparse.is_sparse())
    dense.values = spread(column.values, sparse.listed, sparse.total, column.values[sparse.usual]);
  return dense;
}

}  // namespace roughcut
