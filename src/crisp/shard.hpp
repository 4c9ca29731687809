#pragma once

#include "crisp/granules.hpp"
#include "parallel/comm.hpp"

namespace roughcut {

/// One rank's rows of a discrete table.
struct Shard {
  CodedTable table;
  /// Each row's place in the whole table, and how many rows that has.
  std::vector<Row> places;
  std::size_t whole_rows = 0;
};

/// Collective. Gives each rank an equal run of the rows, in order of rank. Each column is whole on one rank
/// and empty on the others; `classes` are those of all rows.
Shard deal_rows(const Comm& comm, std::vector<Codes> columns, std::span<const std::int32_t> classes);

/// Collective. Moves the shard's rows to where the layout puts them.
Shard move_rows(const Comm& comm, Shard shard, const Layout& layout);

/// Collective. Each rank merges its repeats, and the coordinator gets the granules of the whole table.
Granules gather_granules(const Comm& comm, const CodedTable& share);

}  // namespace roughcut
