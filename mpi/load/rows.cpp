#include "load/rows.hpp"

#include <algorithm>

#include "columnar/parquet.hpp"
#include "load/chunks.hpp"
#include "parallel/threads.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

constexpr std::size_t usual_chunk_bytes = std::size_t{1} << 18;

/// Small enough for a core's cache, but with a few dozen rows of a wide table.
std::size_t chunk_bytes_for(const Part& part) {
  const std::size_t columns = part.layout.columns.size();
  if (part.sparse != nullptr) return usual_chunk_bytes;
  if (!part.layout.is_sparse) {
    // For a small file, fresh memory for large blocks costs as much as the parsing.
    const auto least = std::clamp<std::size_t>(part.stored_bytes / 16, 1 << 15, usual_chunk_bytes);
    return std::clamp<std::size_t>(256 * columns, least, std::size_t{4} << 20);
  }
  const std::size_t rows = std::max<std::size_t>((std::size_t{1} << 20) / columns, 4);
  return std::clamp<std::size_t>(rows * part.text_bytes / std::max<std::size_t>(*part.rows_at_most, 1), 16,
                                 usual_chunk_bytes);
}

/// A dense row has a byte for each cell, whatever empty lines and quoted line breaks add to the lines.
std::uint64_t bound_on_rows(const FileLayout& layout, std::uint64_t lines, std::uint64_t bytes) {
  return layout.is_sparse ? lines
                          : std::min(lines, bytes / std::max<std::size_t>(layout.columns.size() - 1, 1));
}

/// Takes each round's blocks from all ranks, and adds their cells to this rank's columns.
class BlockReader {
 public:
  BlockReader(const Comm& comm, Part& part, const MemoryBudget& budget, std::size_t rows_before,
              std::uint64_t line_base, std::span<RawColumn* const> own, Console& console)
      : comm_(comm),
        part_(part),
        budget_(budget),
        rows_before_(rows_before),
        line_base_(line_base),
        own_(own),
        console_(console) {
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
    comm_.together([&] { budget_.require(part_.name, rows_before_ + rows, dense_columns, text_bytes); });
  }

  /// Collective.
  void reserve(std::uint64_t rows) const {
    require_room(rows);
    for (RawColumn* column : own_) {
      if (column != nullptr && part_.sparse == nullptr) column->reserve(rows_before_ + rows);
    }
  }

  /// Collective. Has `parse` fill `count` blocks on each rank, on threads if `in_threads`, and deals them
  /// out. With them, `share_read` of the file is done.
  template <class Parse>
  void deal_round(std::size_t count, bool in_threads, double share_read, const Parse& parse) {
    // Not sooner, or the time that a survey took would count towards the estimate of the time left.
    if (slots_.empty()) console_.begin("reading");
    slots_.resize(count);
    comm_.together([&] {
      in_parallel(count, in_threads, [&](std::size_t index) {
        Slot& slot = slots_[index];
        slot.block.lists_cells = part_.sparse != nullptr;
        parse(index, slot.block);
        slot.packed.resize(comm_.size());
        for (std::size_t owner = 0; owner < slot.packed.size(); ++owner)
          pack_share(slot.block, part_.layout.columns.size(), owner, slot.packed.size(), slot.packed[owner]);
      });
    });
    const std::vector<Share> shares = trade_shares();
    std::vector<std::uint64_t> first_lines;
    for (const Share& share : shares) {
      if (share.fault) {
        console_.clear();
        throw share.fault->in(part_.name, line_);
      }
      if (share.rows > 0) part_.last_row_line = line_ + share.last_row_line;
      first_lines.push_back(line_base_ + line_);
      append_listed(share, first_lines.back());
      line_ += share.lines;
      part_.rows += share.rows;
    }
    require_room(part_.rows);
    if (part_.sparse == nullptr) {
      grow_columns(share_read);
      append_shares(shares, first_lines, own_);
    }
    console_.progress(share_read);
  }

 private:
  /// A block, and its parcels to and from each rank. Their memory serves every round.
  struct Slot {
    Block block;
    std::vector<std::vector<char>> packed;
    std::vector<std::vector<char>> received;
  };

  /// Collective. This rank's share of every rank's blocks, in the file's order.
  std::vector<Share> trade_shares() {
    for (Slot& slot : slots_)
      comm_.exchange_with_others({slot.packed.begin(), slot.packed.end()}, slot.received);
    std::vector<Share> shares;
    for (int rank = 0; rank < comm_.size(); ++rank) {
      for (const Slot& slot : slots_)
        shares.push_back(unpack_share(rank == comm_.rank() ? slot.packed[rank] : slot.received[rank]));
    }
    return shares;
  }

  /// Where the rows were not counted, a full column gets room for twice those that the file now promises, so
  /// that it is seldom moved. Room that is never written to takes addresses, but no memory.
  void grow_columns(double share_read) const {
    if (part_.rows_at_most || own_.empty()) return;
    const std::size_t rows = rows_before_ + part_.rows;
    const auto promised = static_cast<std::size_t>(static_cast<double>(part_.rows) / share_read);
    const std::size_t most = budget_.bytes / 4 / sizeof(double) / own_.size();
    const std::size_t room = std::min(2 * (rows_before_ + promised), most);
    for (RawColumn* column : own_) {
      if (column != nullptr && column->cells.capacity() < rows && rows < room) column->cells.reserve(room);
    }
  }

  void append_listed(const Share& share, std::uint64_t first_line) {
    if (share.listed.empty()) return;
    std::vector<const Share::Word*> words(share.codes);
    for (const Share::Word& word : share.words) words[word.code] = &word;
    for (const ListedCell& cell : share.listed) {
      RawColumn* const column = own_[cell.column];
      if (column == nullptr) continue;
      double value = cell.value;
      if (is_word(value)) {
        const Share::Word& word = *words[word_code(value)];
        value = word_cell(column->dictionary.add(share.text(word), first_line + word.line));
      }
      column->cells.push_back(value);
      SparseRows& sparse = (*part_.sparse)[cell.column * comm_.size() + comm_.rank()];
      sparse.listed.push_back(rows_before_ + part_.rows + cell.row);
    }
  }

  const Comm& comm_;
  Part& part_;
  const MemoryBudget& budget_;
  std::size_t rows_before_;
  std::uint64_t line_base_;
  std::span<RawColumn* const> own_;
  Console& console_;
  std::size_t stored_columns_ = 0;
  std::uint64_t line_ = part_.layout.data_line;
  std::vector<Slot> slots_;
};

/// Whether the rest should be counted before more memory is spent: the table has taken a fair part of it, or
/// has shrunk more than real tables do.
bool may_not_fit(const Part& part, const MemoryBudget& budget) {
  const std::uint64_t bytes = part.rows * part.layout.columns.size() * sizeof(double);
  return bytes / budget.ranks > budget.bytes / 32 ||
         bytes > std::max(std::uint64_t{32} << 20, 100 * part.stored_bytes);
}

void read_text(const Comm& comm, Part& part, const MemoryBudget& budget, BlockReader& reader) {
  Chunks chunks(comm, part, chunk_bytes_for(part));
  if (chunks.lines()) part.rows_at_most = bound_on_rows(part.layout, *chunks.lines(), part.stored_bytes);
  if (part.rows_at_most) reader.reserve(*part.rows_at_most);
  while (chunks.next_round()) {
    reader.deal_round(
        chunks.per_rank(), chunks.has_several(), chunks.share_read(),
        [&](std::size_t slot, Block& block) { parse_block(chunks.fetch(slot), part.layout, block); });
    if (!part.rows_at_most && may_not_fit(part, budget)) {
      survey_rows(comm, part, budget);
      reader.reserve(*part.rows_at_most);
    }
  }
  if (part.layout.declared_rows.value_or(part.rows) != part.rows) {
    throw Error(ExitCode::bad_data, "{} claims {}, but has {}", part.name,
                counted(*part.layout.declared_rows, "object"), counted(part.rows, "row"));
  }
}

void read_matrix(const Comm& comm, Part& part, BlockReader& reader) {
  const std::uint64_t rows = *part.layout.declared_rows;
  part.rows_at_most = rows;
  reader.reserve(rows);
  comm.on_coordinator([&] { part.hdf5->require_written(); });
  const std::uint64_t slab = part.hdf5->slab_rows();
  for (std::uint64_t round_start = 0; round_start < rows; round_start += slab * comm.size()) {
    const std::uint64_t first = std::min(round_start + slab * comm.rank(), rows);
    const double share_read =
        static_cast<double>(std::min(round_start + slab * comm.size(), rows)) / static_cast<double>(rows);
    reader.deal_round(1, false, share_read, [&](std::size_t, Block& block) {
      part.hdf5->read_rows(first, std::min(slab, rows - first), block);
    });
  }
}

void read_parquet(const Comm& comm, const Part& part, std::size_t rows_before, std::uint64_t line_base,
                  std::span<RawColumn* const> own) {
  const std::size_t stored = part.layout.columns.size() - part.partition_texts.size();
  std::size_t own_stored = 0;
  for (std::size_t i = 0, place = comm.rank(); i < own.size(); ++i, place += comm.size()) {
    own_stored += place < stored ? 1 : 0;
    if (own[i] == nullptr) continue;
    own[i]->reserve(std::max(rows_before + part.rows, part.rows_of_table));
    if (place < stored) continue;
    const double cell = word_cell(own[i]->dictionary.add(part.partition_texts[place - stored], line_base));
    const std::span<double> cells = own[i]->extend(part.rows);
    std::fill(cells.begin(), cells.end(), cell);
  }
  append_parquet_columns(part.path, comm.rank(), comm.size(), own.first(own_stored), line_base);
}

struct ChunkSurvey {
  std::uint64_t lines = 0;
  std::uint64_t bytes = 0;
  LibsvmSurvey indices = {};
};

}  // namespace

LibsvmSurvey survey_rows(const Comm& comm, Part& part, const MemoryBudget& budget, ListedIndices* listed) {
  const FileLayout& layout = part.layout;
  Chunks chunks(comm, part, usual_chunk_bytes);
  ChunkSurvey total;
  while (chunks.next_round()) {
    std::vector<ChunkSurvey> own(chunks.per_rank());
    std::vector<std::optional<LineFault>> faults(own.size());
    comm.together([&] {
      in_parallel(own.size(), layout.format == Format::libsvm && chunks.has_several(), [&](std::size_t slot) {
        const std::string_view text = chunks.fetch(slot);
        own[slot] = {count_lines(text), text.size()};
        try {
          if (layout.format == Format::libsvm) survey_libsvm_rows(text, own[slot].indices, listed);
        } catch (const LineFault& fault) {
          faults[slot] = fault;
        }
      });
    });
    const auto by_rank = comm.all_gather(own);
    comm.together([&] {
      for (int rank = 0; rank < comm.size(); ++rank) {
        for (std::size_t slot = 0; slot < own.size(); ++slot) {
          if (rank == comm.rank() && faults[slot])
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

void read_rows(const Comm& comm, Part& part, const MemoryBudget& budget, std::size_t rows_before,
               std::uint64_t line_base, std::span<RawColumn* const> own, Console& console) {
  BlockReader reader(comm, part, budget, rows_before, line_base, own, console);
  if (part.layout.format == Format::parquet) {
    part.rows = *part.layout.declared_rows;
    reader.require_room(part.rows);
    return comm.together([&] { read_parquet(comm, part, rows_before, line_base, own); });
  }
  if (!part.hdf5) return read_text(comm, part, budget, reader);
  if (!part.hdf5->is_stored_by_column()) return read_matrix(comm, part, reader);
  part.rows = *part.layout.declared_rows;
  reader.require_room(part.rows);
  comm.on_coordinator([&] { part.hdf5->require_written(); });
  comm.together([&] { part.hdf5->append_columns(comm.rank(), comm.size(), own); });
}

}  // namespace roughcut
