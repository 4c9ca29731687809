#include "outlines.hpp"

#include <algorithm>

#include "random.hpp"
#include "read/in_parallel.hpp"

namespace roughcut {
namespace {

/// At this size, any effect that gains the default threshold is significant.
constexpr std::size_t most_rows = 50'000;
constexpr std::size_t most_cells = 100'000'000;
constexpr std::size_t fewest_rows = 2'000;

}  // namespace

OutlinedRows gather_outlines(const World& world, const DealtTable& attributes, std::uint64_t seed) {
  const std::size_t width = attributes.columns.size();
  OutlinedRows table{Random(seed).permutation(attributes.rows), std::vector<Outline>(width)};
  table.rows.resize(std::min(attributes.rows, std::clamp(most_cells / (width + 1), fewest_rows, most_rows)));
  std::sort(table.rows.begin(), table.rows.end());
  in_parallel(width, width * table.rows.size() > cells_worth_threads, [&](std::size_t place) {
    if (attributes.owners[place] == world.rank())
      table.columns[place] = outline_of(attributes.columns[place], table.rows);
  });
  for (std::size_t place = 0; place < width; ++place) {
    const int owner = attributes.owners[place];
    Outline& column = table.columns[place];
    if (owner != 0 && owner == world.rank()) world.send(std::exchange(column.codes, {}), 0);
    if (owner != 0 && world.is_coordinator())
      column = {attributes.columns[place].type == ColumnType::numeric, world.receive<std::uint8_t>(owner)};
  }
  return table;
}

std::size_t group_near_copies(const World& world, const OutlinedRows& outlines,
                              std::vector<std::int32_t>& groups) {
  if (outlines.rows.size() < groups.size()) return 0;
  const std::int32_t last = *std::max_element(groups.begin(), groups.end());
  if (world.is_coordinator()) group_near_copies(outlines.columns, groups);
  world.broadcast(groups);
  return last - *std::max_element(groups.begin(), groups.end());
}

}  // namespace roughcut
