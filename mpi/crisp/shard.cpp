#include "crisp/shard.hpp"

#include <numeric>

namespace roughcut {
namespace {

constexpr std::size_t cells_in_flight = 1 << 20;

using RowsFor = std::vector<std::vector<Row>>;

/// Each column becomes the pieces that the ranks sent, in order of rank. An empty column sends none.
void move_cells(const World& world, std::vector<Codes>& columns, const RowsFor& rows_for,
                std::size_t whole_rows) {
  const std::size_t batch = world.size() * (1 + cells_in_flight / (whole_rows + 1));
  for (std::size_t first = 0; first < columns.size(); first += batch) {
    const std::span<Codes> moving =
        std::span(columns).subspan(first, std::min(batch, columns.size() - first));
    std::vector<std::vector<Code>> outgoing(world.size());
    for (const Codes& column : moving) {
      for (int rank = 0; rank < world.size(); ++rank) {
        const std::span<const Row> rows = column.size() > 0 ? rows_for[rank] : std::span<const Row>();
        outgoing[rank].insert(outgoing[rank].end(), {column.levels(), static_cast<Code>(rows.size())});
        for (const Row row : rows) outgoing[rank].push_back(column[row]);
      }
    }
    const std::vector<std::vector<Code>> incoming = world.exchange(outgoing);
    std::vector<std::span<const Code>> unread(incoming.begin(), incoming.end());
    for (Codes& column : moving) {
      std::vector<Code> codes;
      Code levels = 0;
      for (std::span<const Code>& rest : unread) {
        levels = std::max(levels, rest[0]);
        const std::span<const Code> piece = rest.subspan(2, rest[1]);
        codes.insert(codes.end(), piece.begin(), piece.end());
        rest = rest.subspan(2 + piece.size());
      }
      column = {codes, levels};
    }
  }
}

template <class T>
std::vector<T> move_values(const World& world, const std::vector<T>& values, const RowsFor& rows_for) {
  std::vector<std::vector<T>> outgoing(world.size());
  for (int rank = 0; rank < world.size(); ++rank) {
    for (const Row row : rows_for[rank]) outgoing[rank].push_back(values[row]);
  }
  return joined(world.exchange(outgoing));
}

std::vector<Row> run_of_rows(std::size_t first, std::size_t end) {
  std::vector<Row> rows(end - first);
  std::iota(rows.begin(), rows.end(), static_cast<Row>(first));
  return rows;
}

}  // namespace

Shard deal_rows(const World& world, std::vector<Codes> columns, std::span<const std::int32_t> classes) {
  const std::size_t rows = classes.size();
  RowsFor rows_for;
  for (int rank = 0; rank < world.size(); ++rank) {
    rows_for.push_back(run_of_rows(rows * rank / world.size(), rows * (rank + 1) / world.size()));
  }
  if (world.size() > 1) move_cells(world, columns, rows_for, rows);
  Shard shard{{std::move(columns), {}}, std::move(rows_for[world.rank()]), rows};
  for (const Row place : shard.places) shard.table.classes.push_back(classes[place]);
  return shard;
}

Shard move_rows(const World& world, Shard shard, const RowsFor& rows_for) {
  move_cells(world, shard.table.columns, rows_for, shard.whole_rows);
  shard.table.classes = move_values(world, shard.table.classes, rows_for);
  shard.places = move_values(world, shard.places, rows_for);
  return shard;
}

Granules gather_granules(const World& world, const CodedTable& share) {
  Granules own = granulate(share);
  if (world.size() == 1) return own;
  RowsFor rows_for(world.size());
  rows_for.front() = run_of_rows(0, own.counts.size());
  auto entries = static_cast<std::int64_t>(own.counts.size());
  world.sum({&entries, 1});
  move_cells(world, own.entries.columns, rows_for, entries * world.size());
  own.entries.classes = gather_on_coordinator(world, own.entries.classes);
  return granulate(own.entries, gather_on_coordinator(world, own.counts));
}

}  // namespace roughcut
