#include "table/binned_table.hpp"

namespace roughcut {

BinnedTable::BinnedTable(const Table& attributes)
    : columns(attributes.columns.size()), owners(attributes.owners) {
#pragma omp parallel for schedule(dynamic, 1 + columns.size() / 256)
  for (std::size_t a = 0; a < columns.size(); ++a) {
    if (!attributes.columns[a].values.empty()) columns[a] = bin_column(attributes.columns[a]);
  }
}

BinnedColumn shared(const Comm& comm, BinnedColumn column, int owner) {
  column.ordered = comm.broadcast_value(column.ordered, owner);
  comm.broadcast(column.starts, owner);
  comm.broadcast(column.codes, owner);
  return column;
}

}  // namespace roughcut
