#pragma once

#include "crisp/granules.hpp"
#include "world.hpp"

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
Shard deal_rows(const World& world, std::vector<Codes> columns, std::span<const std::int32_t> classes);

/// Collective. Sends the shard's rows at `rows_for[r]` to rank r.
Shard move_rows(const World& world, Shard shard, const std::vector<std::vector<Row>>& rows_for);

/// Collective. Each rank merges its repeats, and the coordinator gets the granules of the whole table.
Granules gather_granules(const World& world, const CodedTable& share);

template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& parts) {
  std::vector<T> all;
  for (const std::vector<T>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

/// Collective. Every rank's values end to end on the coordinator, and nothing on the others.
template <class T>
std::vector<T> gather_on_coordinator(const World& world, const std::vector<T>& values) {
  std::vector<std::span<const T>> outgoing(world.size());
  outgoing.front() = values;
  return joined(world.exchange_spans(outgoing));
}

}  // namespace roughcut
