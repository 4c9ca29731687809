#include "load/rows.hpp"

#include <algorithm>

#include "load/chunks.hpp"
#include "read/in_parallel.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

constexpr std::size_t least_chunk_bytes = std::size_t{1} << 18;

/// Small enough for a core's cache, but with a few dozen rows of a wide table.
std::size_t chunk_bytes_for(const Part& part) {
  const std::size_t columns = part.layout.columns.size();
  if (part.sparse != nullptr) return least_chunk_bytes;
  if (!part.layout.is_sparse)
    return std::clamp<std::size_t>(256 * columns, least_chunk_bytes, std::size_t{4} << 20);
  const std::size_t rows = std::max<std::size_t>((std::size_t{1} << 20) / columns, 4);
  return std::clamp<std::size_t>(rows * part.text_bytes / std::max<std::size_t>(*part.rows_at_most, 1), 16,
                                 least_chunk_bytes);
}

/// A dense row has a byte for each cell, whatever empty lines and quoted line breaks add to the lines.
std::uint64_t bound_on_rows(const Layout& layout, std::uint64_t lines, std::uint64_t bytes) {
  return layout.is_sparse ? lines
                          : std::min(lines, bytes / std::max<std::size_t>(layout.columns.size() - 1, 1));
}

/// Takes each round's blocks from all ranks, and adds their cells to this rank's columns.
class Dealer {
 public:
  Dealer(const World& world, Part& part, const MemoryBudget& budget, std::size_t rows_before,
         std::uint64_t line_base, std::span<RawColumn* const> own)
      : world_(world),
        part_(part),
        budget_(budget),
        rows_before_(rows_before),
        line_base_(line_base),
        own_(own),
        parcels_(world.size()) {
    for (const ColumnLayout& column : part.layout.columns)
      stored_columns_ += column.storage != Storage::dropped;
    part.rows = 0;
  }

  /// Collective.
  void require_room(std::uint64_t rows) const {
    std::uint64_t text_bytes = 0;
    for (const RawColumn* column : own_) {
      if (column == nullptr) continue;
      text_bytes += column->dictionary.bytes();
      if (part_.sparse != nullptr)
        text_bytes += column->cells.size() * (sizeof(double) + sizeof(std::uint32_t));
    }
    const std::size_t dense_columns = part_.sparse != nullptr ? 1 : stored_columns_;
    world_.together([&] { budget_.require(part_.name, rows_before_ + rows, dense_columns, text_bytes); });
  }

  /// Collective.
  void reserve(std::uint64_t rows) const {
    require_room(rows);
    for (RawColumn* column : own_) {
      if (column != nullptr && part_.sparse == nullptr) column->reserve(rows_before_ + rows);
    }
  }

  /// Collective. All ranks pass as many blocks.
  void deal(const std::vector<Block>& parsed) {
    if (world_.size() > 1) trade_shares(parsed);
    const std::vector<Block>& blocks = world_.size() > 1 ? shares_ : parsed;
    std::vector<std::uint64_t> first_lines;
    for (const Block& block : blocks) {
      if (block.fault) throw block.fault->in(part_.name, line_);
      if (block.rows > 0) part_.last_row_line = line_ + block.last_row_line;
      first_lines.push_back(line_base_ + line_);
      append_listed(block, first_lines.back());
      line_ += block.lines;
      part_.rows += block.rows;
    }
    require_room(part_.rows);
    if (part_.sparse == nullptr) append_blocks(blocks, first_lines, own_);
  }

 private:
  void append_listed(const Block& block, std::uint64_t first_line) {
    for (const ListedCell& cell : block.listed) {
      RawColumn* const column = own_[cell.column];
      if (column == nullptr) continue;
      double value = cell.value;
      if (is_word(value)) {
        const std::uint32_t code = word_code(value);
        const std::uint64_t line = first_line + block.dictionary.words[code].line;
        value = word_cell(column->dictionary.add(block.dictionary.text(code), line));
      }
      column->cells.push_back(value);
      SparseRows& sparse = (*part_.sparse)[cell.column * world_.size() + world_.rank()];
      sparse.listed.push_back(rows_before_ + part_.rows + cell.row);
    }
  }

  /// Every rank's blocks, cut down to this rank's columns, in the file's order.
  void trade_shares(const std::vector<Block>& parsed) {
    in_parallel(parcels_.size(), parsed.back().rows > 0, [&](std::size_t owner) {
      parcels_[owner].clear();
      for (const Block& block : parsed) {
        pack_share(block, part_.layout.columns.size(), owner, parcels_.size(), parcels_[owner]);
      }
    });
    shares_.resize(parsed.size() * parcels_.size());
    std::size_t next = 0;
    for (const std::vector<char>& parcel : world_.exchange(parcels_)) {
      for (std::span<const char> rest = parcel; !rest.empty();) unpack_share(rest, shares_[next++]);
    }
  }

  const World& world_;
  Part& part_;
  const MemoryBudget& budget_;
  std::size_t rows_before_;
  std::uint64_t line_base_;
  std::span<RawColumn* const> own_;
  std::size_t stored_columns_ = 0;
  std::uint64_t line_ = part_.layout.data_line;
  std::vector<std::vector<char>> parcels_;
  std::vector<Block> shares_;
};

/// Whether the rest should be counted before more memory is spent: the table has taken a fair part of it, or
/// has shrunk more than real tables do.
bool may_not_fit(const Part& part, const MemoryBudget& budget) {
  const std::uint64_t bytes = part.rows * part.layout.columns.size() * sizeof(double);
  return bytes / budget.ranks > budget.bytes / 32 ||
         bytes > std::max(std::uint64_t{32} << 20, 100 * part.stored_bytes);
}

void read_text(const World& world, Part& part, const MemoryBudget& budget, Dealer& dealer) {
  Chunks chunks(world, part, chunk_bytes_for(part));
  if (chunks.lines()) part.rows_at_most = bound_on_rows(part.layout, *chunks.lines(), part.stored_bytes);
  if (part.rows_at_most) dealer.reserve(*part.rows_at_most);
  std::vector<Block> parsed(chunks.per_rank());
  for (Block& block : parsed) block.lists_cells = part.sparse != nullptr;
  while (chunks.next_round()) {
    world.together([&] {
      in_parallel(parsed.size(), chunks.has_several(),
                  [&](std::size_t slot) { parse_block(chunks.fetch(slot), part.layout, parsed[slot]); });
    });
    dealer.deal(parsed);
    if (!part.rows_at_most && may_not_fit(part, budget)) {
      survey_rows(world, part, budget);
      dealer.reserve(*part.rows_at_most);
    }
  }
  if (part.layout.declared_rows.value_or(part.rows) != part.rows) {
    throw Error(ExitCode::bad_data, "{} claims {}, but has {}", part.name,
                counted(*part.layout.declared_rows, "object"), counted(part.rows, "row"));
  }
}

void read_matrix(const World& world, const Part& part, Dealer& dealer) {
  const std::uint64_t rows = *part.layout.declared_rows;
  dealer.reserve(rows);
  const std::uint64_t slab = part.hdf5->slab_rows();
  std::vector<Block> blocks(1);
  for (std::uint64_t round_start = 0; round_start < rows; round_start += slab * world.size()) {
    const std::uint64_t first = std::min(round_start + slab * world.rank(), rows);
    world.together([&] { part.hdf5->read_rows(first, std::min(slab, rows - first), blocks[0]); });
    dealer.deal(blocks);
  }
}

struct ChunkSurvey {
  std::uint64_t lines = 0;
  std::uint64_t bytes = 0;
  IndexRange indices = {};
};

}  // namespace

IndexRange survey_rows(const World& world, Part& part, const MemoryBudget& budget) {
  const Layout& layout = part.layout;
  Chunks chunks(world, part, least_chunk_bytes);
  ChunkSurvey total;
  while (chunks.next_round()) {
    std::vector<ChunkSurvey> own(chunks.per_rank());
    std::vector<std::optional<LineFault>> faults(own.size());
    world.together([&] {
      in_parallel(own.size(), layout.format == Format::libsvm && chunks.has_several(), [&](std::size_t slot) {
        const std::string_view text = chunks.fetch(slot);
        own[slot] = {count_lines(text), text.size()};
        try {
          if (layout.format == Format::libsvm) widen_to_libsvm_rows(text, own[slot].indices);
        } catch (const LineFault& fault) {
          faults[slot] = fault;
        }
      });
    });
    const auto by_rank = world.all_gather(own);
    world.together([&] {
      for (int rank = 0; rank < world.size(); ++rank) {
        for (std::size_t slot = 0; slot < own.size(); ++slot) {
          if (rank == world.rank() && faults[slot])
            throw faults[slot]->in(part.name, layout.data_line + total.lines);
          const ChunkSurvey& chunk = by_rank[rank][slot];
          total = {total.lines + chunk.lines, total.bytes + chunk.bytes, total.indices.with(chunk.indices)};
        }
      }
    });
    const auto columns = layout.format == Format::libsvm ? total.indices.last - total.indices.first + 2
                                                         : std::ssize(layout.columns);
    budget.require(part.name, bound_on_rows(layout, total.lines, total.bytes),
                   part.sparse != nullptr ? 1 : columns);
  }
  part.rows_at_most = bound_on_rows(layout, total.lines, total.bytes);
  part.text_bytes = total.bytes;
  return total.indices;
}

void read_rows(const World& world, Part& part, const MemoryBudget& budget, std::size_t rows_before,
               std::uint64_t line_base, std::span<RawColumn* const> own) {
  Dealer dealer(world, part, budget, rows_before, line_base, own);
  if (!part.hdf5) return read_text(world, part, budget, dealer);
  if (!part.hdf5->is_stored_by_column()) return read_matrix(world, part, dealer);
  part.rows = *part.layout.declared_rows;
  dealer.require_room(part.rows);
  world.together([&] { part.hdf5->append_columns(world.rank(), world.size(), own); });
}

}  // namespace roughcut
