#include "crisp/shard.hpp"

namespace roughcut {
namespace {

constexpr std::size_t cells_in_flight = 1 << 20;

/// A rank gives nothing of a column that is empty there.
void move_cells(const Comm& comm, std::vector<Codes>& columns, const Layout& layout, std::size_t whole_rows) {
  if (comm.size() == 1) return;
  std::vector<std::int64_t> levels;
  levels.reserve(columns.size());
  for (const Codes& column : columns) levels.push_back(column.levels());
  comm.max(levels);
  const auto give = [&](std::size_t place, std::vector<std::vector<Code>>& parcels) {
    if (columns[place].size() > 0) layout.deal(parcels, [&](Row row) { return columns[place][row]; });
    return columns[place].size() > 0;
  };
  const auto take = [&](std::size_t place, const std::vector<Code>& codes) {
    columns[place] = {codes, static_cast<Code>(levels[place])};
  };
  redistribute<Code>(comm, columns.size(), comm.size() * (1 + cells_in_flight / (whole_rows + 1)), give,
                     take);
}

}  // namespace

Shard deal_rows(const Comm& comm, std::vector<Codes> columns, std::span<const std::int32_t> classes) {
  const std::size_t rows = classes.size();
  Layout layout = Layout::in_runs(rows, comm.size());
  move_cells(comm, columns, layout, rows);
  Shard shard{{std::move(columns), {}}, std::move(layout.rows_of[comm.rank()]), rows};
  for (const Row place : shard.places) shard.table.classes.push_back(classes[place]);
  return shard;
}

Shard move_rows(const Comm& comm, Shard shard, const Layout& layout) {
  move_cells(comm, shard.table.columns, layout, shard.whole_rows);
  shard.table.classes = redistribute(comm, layout, shard.table.classes);
  shard.places = redistribute(comm, layout, shard.places);
  return shard;
}

Granules gather_granules(const Comm& comm, const CodedTable& share) {
  Granules own = granulate(share);
  if (comm.size() == 1) return own;
  const Layout layout = Layout::on_coordinator(own.counts.size(), comm.size());
  auto entries = static_cast<std::int64_t>(own.counts.size());
  comm.sum({&entries, 1});
  move_cells(comm, own.entries.columns, layout, entries * comm.size());
  own.entries.classes = redistribute(comm, layout, own.entries.classes);
  return granulate(own.entries, redistribute(comm, layout, own.counts));
}

}  // namespace roughcut
