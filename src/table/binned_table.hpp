#pragma once

#include <vector>

#include "table/binned_column.hpp"
#include "table/table.hpp"

namespace roughcut {

/// The attributes in levels, each whole on its owner and empty elsewhere.
struct BinnedTable {
  std::vector<BinnedColumn> columns;
  std::vector<int> owners;

  explicit BinnedTable(const Table& attributes);

  std::vector<int> all() const { return first_places(columns.size()); }
};

/// Collective. A copy for every rank.
BinnedColumn shared(const Comm& comm, BinnedColumn column, int owner);

}  // namespace roughcut
