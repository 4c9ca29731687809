#include "related/row_probe.hpp"

#include <algorithm>

#include "random.hpp"

namespace roughcut {

std::vector<Variety> varieties_of(const Comm& comm, const BinnedTable& table) {
  return from_owners(comm, table.owners, table.all(), [&](int a) {
    const BinnedColumn& column = table.columns[a];
    return Variety{surprise_of(column), column.ordered,
                   column.ordered && column.levels() > loo::quantiles / 2};
  });
}

RowProbe::RowProbe(const Comm& comm, const Table& attributes, const BinnedTable& table,
                   const std::vector<Variety>& varieties, std::vector<int> among)
    : sketched(std::move(among)) {
  // In whole bits, so that equally varied columns are taken in order, and so from all ranks.
  std::stable_sort(sketched.begin(), sketched.end(), [&](int a, int b) {
    return std::floor(varieties[a].surprise) > std::floor(varieties[b].surprise);
  });
  sketched.resize(std::min(sketched.size(), loo::sketch_columns));
  std::copy_if(sketched.begin(), sketched.end(), std::back_inserter(fine),
               [&](int a) { return varieties[a].is_fine; });
  const bool are_few = sketched.size() <= loo::few_sketch_columns;
  finest = 254.0 / static_cast<double>(are_few ? loo::fine_quantiles : loo::quantiles);
  std::vector<BinnedColumn> finer(are_few ? table.columns.size() : 0);
  const std::vector<double> surprises = from_owners(comm, table.owners, sketched, [&](int a) {
    return are_few ? surprise_of(finer[a] = bin_column(attributes.columns[a], loo::fine_quantiles))
                   : varieties[a].surprise;
  });
  if (std::accumulate(surprises.begin(), surprises.end(), 0.0) <
      std::log2(attributes.rows) + loo::copy_surprise)
    return;
  sketches = Sketches(from_owners(comm, table.owners, sketched, [&](int a) {
    const BinnedColumn& column = are_few ? finer[a] : table.columns[a];
    const std::vector<std::uint8_t> byte_of = sketch_bytes(column);
    std::vector<std::uint8_t> bytes(attributes.rows);
    std::transform(column.codes.begin(), column.codes.end(), bytes.begin(),
                   [first = byte_of.data()](std::uint16_t code) { return first[code]; });
    return bytes;
  }));
  probes = probe(comm, attributes.rows);
}

Probes RowProbe::probe(const Comm& comm, std::size_t count) const {
  const std::vector<std::uint32_t> among = spread_rows(sketches.size(), count);
  std::vector<std::uint32_t> rows = spread_rows(count, std::min(count, loo::probed_rows));
  for (std::uint32_t& row : rows) row = among[row];
  const std::size_t listed = std::min(loo::listed_neighbours, count - 1);
  const std::size_t first = rows.size() * comm.rank() / comm.size();
  const std::size_t end = rows.size() * (comm.rank() + 1) / comm.size();
  std::vector<Neighbour> own;
  for (const auto& list : sketches.nearest(std::span(rows).subspan(first, end - first), among, listed))
    own.insert(own.end(), list.begin(), list.end());
  std::vector<std::vector<Neighbour>> nearest;
  for (int rank = 0; rank < comm.size(); ++rank) {
    std::vector<Neighbour> lists = own;
    comm.broadcast(lists, rank);
    for (auto list = lists.begin(); list != lists.end(); list += listed)
      nearest.emplace_back(list, list + listed);
  }
  return {std::move(rows), std::move(nearest)};
}

}  // namespace roughcut
