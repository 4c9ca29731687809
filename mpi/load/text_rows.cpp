#include "load/text_rows.hpp"

#include <algorithm>

#include "load/chunks.hpp"
#include "read/in_parallel.hpp"

namespace roughcut {
namespace {

/// Small enough for a core's cache, but with a few dozen rows of a wide table.
std::size_t chunk_bytes_for(const Layout& layout) {
  return std::clamp<std::size_t>(256 * layout.columns.size(), std::size_t{1} << 18, std::size_t{4} << 20);
}

/// Collective. Every rank's blocks, cut down to this rank's columns, in the file's order.
void trade_shares(const World& world, const std::vector<Block>& parsed, std::size_t columns,
                  std::vector<std::vector<char>>& parcels, std::vector<Block>& shares) {
  in_parallel(parcels.size(), parsed.back().rows > 0, [&](std::size_t owner) {
    parcels[owner].clear();
    for (const Block& block : parsed) pack_share(block, columns, owner, parcels.size(), parcels[owner]);
  });
  std::size_t next = 0;
  for (const std::vector<char>& parcel : world.exchange(parcels)) {
    for (std::span<const char> rest = parcel; !rest.empty();) unpack_share(rest, shares[next++]);
  }
}

}  // namespace

void read_text_rows(const World& world, Part& part, std::uint64_t line_base,
                    std::span<RawColumn* const> own) {
  const Layout& layout = part.layout;
  Chunks chunks(world, part, chunk_bytes_for(layout));
  for (RawColumn* column : own) {
    if (column != nullptr) column->reserve(column->cells.size() + chunks.lines().value_or(0));
  }
  std::vector<Block> parsed(chunks.per_rank());
  std::vector<Block> shares(chunks.per_rank() * world.size());
  std::vector<std::vector<char>> parcels(world.size());
  std::vector<std::uint64_t> first_lines;
  std::uint64_t line = layout.data_line;
  part.rows = 0;
  while (chunks.next_round()) {
    world.together([&] {
      in_parallel(parsed.size(), chunks.has_several(),
                  [&](std::size_t slot) { parse_block(chunks.fetch(slot), layout, parsed[slot]); });
    });
    if (world.size() > 1) trade_shares(world, parsed, layout.columns.size(), parcels, shares);
    const std::vector<Block>& blocks = world.size() > 1 ? shares : parsed;
    first_lines.clear();
    for (const Block& block : blocks) {
      if (block.fault) throw block.fault->in(part.name, line);
      if (block.rows > 0) part.last_row_line = line + block.last_row_line;
      first_lines.push_back(line_base + line);
      line += block.lines;
      part.rows += block.rows;
    }
    append_blocks(blocks, first_lines, own);
  }
}

}  // namespace roughcut
