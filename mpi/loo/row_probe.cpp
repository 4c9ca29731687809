#include "loo/row_probe.hpp"

#include <algorithm>

#include "random.hpp"

namespace roughcut {

RowProbe::RowProbe(const World& world, const BinnedTable& table, std::size_t rows) : sketched(table.all()) {
  surprises =
      from_owners(world, table.owners, sketched, [&](int a) { return surprise_of(table.columns[a]); });
  // In whole bits, so that equally varied columns are taken in order, and so from all ranks.
  std::stable_sort(sketched.begin(), sketched.end(),
                   [&](int a, int b) { return std::floor(surprises[a]) > std::floor(surprises[b]); });
  sketched.resize(std::min(sketched.size(), loo::sketch_columns));
  const auto is_fine = from_owners(world, table.owners, sketched, [&](int a) {
    return int{table.columns[a].ordered && table.columns[a].levels() > loo::quantiles / 2};
  });
  double surprise = 0;
  for (std::size_t i = 0; i < sketched.size(); ++i) {
    surprise += surprises[sketched[i]];
    if (is_fine[i] != 0) fine.push_back(sketched[i]);
  }
  if (surprise < std::log2(rows) + loo::copy_surprise) return;
  sketches = sketch_rows(from_owners(world, table.owners, sketched, [&](int a) {
    const std::vector<std::uint8_t> byte_of = sketch_bytes(table.columns[a]);
    std::vector<std::uint8_t> bytes(rows);
    std::transform(table.columns[a].codes.begin(), table.columns[a].codes.end(), bytes.begin(),
                   [first = byte_of.data()](std::uint16_t code) { return first[code]; });
    return bytes;
  }));
  probe(world, rows);
}

void RowProbe::probe(const World& world, std::size_t count) {
  const std::vector<std::uint32_t> among = spread_rows(sketches.size(), count);
  probes = spread_rows(count, std::min(count, loo::probed_rows));
  for (std::uint32_t& row : probes) row = among[row];
  const std::size_t listed = std::min(loo::listed_neighbours, count - 1);
  const std::size_t first = probes.size() * world.rank() / world.size();
  const std::size_t end = probes.size() * (world.rank() + 1) / world.size();
  std::vector<Neighbour> own;
  for (const auto& list :
       nearest_rows(sketches, std::span(probes).subspan(first, end - first), among, listed))
    own.insert(own.end(), list.begin(), list.end());
  nearest.clear();
  for (int rank = 0; rank < world.size(); ++rank) {
    std::vector<Neighbour> lists = own;
    world.broadcast(lists, rank);
    for (auto list = lists.begin(); list != lists.end(); list += listed)
      nearest.emplace_back(list, list + listed);
  }
}

}  // namespace roughcut
