#include "loo/binned_table.hpp"

#include <numeric>

namespace roughcut {

BinnedTable::BinnedTable(const DealtTable& attributes)
    : columns(attributes.columns.size()), owners(attributes.owners) {
#pragma omp parallel for schedule(dynamic, 1 + columns.size() / 256)
  for (std::size_t a = 0; a < columns.size(); ++a) {
    if (!attributes.columns[a].values.empty()) columns[a] = bin_column(attributes.columns[a]);
  }
}

std::vector<int> BinnedTable::all() const {
  std::vector<int> attributes(columns.size());
  std::iota(attributes.begin(), attributes.end(), 0);
  return attributes;
}

BinnedColumn shared(const World& world, BinnedColumn column, int owner) {
  column.ordered = world.broadcast_value(column.ordered, owner);
  world.broadcast(column.starts, owner);
  world.broadcast(column.codes, owner);
  return column;
}

}  // namespace roughcut
