#include "read/raw_column.hpp"

#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <memory>

#include "parallel/threads.hpp"
#include "table/column.hpp"

namespace roughcut {
namespace {

/// Advice on the whole pages within a span. Page faults cost as much as parsing does.
[[maybe_unused]] void advise(double* cells, std::size_t count, std::size_t page, int advice) {
  void* start = cells;
  std::size_t bytes = count * sizeof(double);
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, advice);
}

/// Adds a share's words in the columns from `first` up to `end` to their dictionaries, and puts their new
/// cells at their codes in `recoded`.
void recode_words(const Share& share, std::uint64_t first_line, std::span<RawColumn* const> columns,
                  std::size_t first, std::size_t end, std::vector<double>& recoded) {
  struct Entry {
    const Share::Word& word;
    Dictionary& dictionary;
    Dictionary::Key key;
  };
  // In batches, so that the waits for memory overlap.
  constexpr std::size_t batch_size = 32;
  std::vector<Entry> batch;
  recoded.resize(share.codes);
  for (auto word = share.words.begin(); word != share.words.end(); batch.clear()) {
    for (; word != share.words.end() && batch.size() < batch_size; ++word) {
      if (word->column < first || word->column >= end) continue;
      batch.push_back({*word, columns[word->column]->dictionary, {share.text(*word), word->head}});
      batch.back().dictionary.prefetch_slot(batch.back().key);
    }
    for (const Entry& entry : batch) entry.dictionary.prefetch_word(entry.key);
    for (const Entry& entry : batch)
      recoded[entry.word.code] = word_cell(entry.dictionary.add(entry.key, first_line + entry.word.line));
  }
}

}  // namespace

void RawColumn::reserve(std::size_t rows) {
  reserved_rows_ = rows;
  if (rows <= cells.capacity()) return;
  cells.reserve(std::max(rows, cells.size() * 3 / 2));
#ifdef MADV_HUGEPAGE
  advise(cells.data(), rows, std::size_t{2} << 20, MADV_HUGEPAGE);
#endif
}

/// Has the kernel map the pages of this many rows, and some more, at once rather than a fault at a time.
void RawColumn::map_pages([[maybe_unused]] std::size_t rows) {
#ifdef MADV_POPULATE_WRITE
  if (rows <= mapped_rows_ || rows > cells.capacity()) return;
  mapped_rows_ = std::max(rows, std::min(rows + 8192, reserved_rows_));
  const std::size_t count = mapped_rows_ - cells.size();
  if (count >= 2048) advise(cells.data() + cells.size(), count, 4096, MADV_POPULATE_WRITE);
#endif
}

std::span<double> RawColumn::extend(std::size_t count) {
  map_pages(cells.size() + count);
  cells.resize(cells.size() + count);
  return std::span(cells).last(count);
}

std::span<double> RawColumn::append(std::span<const double> added) {
  map_pages(cells.size() + added.size());
  cells.insert(cells.end(), added.begin(), added.end());
  return std::span(cells).last(added.size());
}

CellCounts RawColumn::count_cells() const {
  std::vector<std::size_t> by_number(1 + dictionary.size());
  std::size_t numbers = 0;
  for (const double cell : cells) {
    ++by_number[word_number(cell)];
    numbers += is_missing(cell) ? 0 : 1;
  }
  by_number.erase(by_number.begin());
  return {std::move(by_number), numbers};
}

void append_shares(std::span<const Share> shares, std::span<const std::uint64_t> first_lines,
                   std::span<RawColumn* const> columns) {
  // A thread must look through all of a share's words for those of its columns, so it takes one run of them.
  const std::size_t width = columns.size();
  const std::size_t runs = std::min<std::size_t>(width, omp_get_max_threads());
  in_parallel(runs, shares[0].rows * width * shares.size() > cells_worth_threads / 4, [&](std::size_t run) {
    const std::size_t first = width * run / runs;
    const std::size_t end = width * (run + 1) / runs;
    std::vector<double> recoded;
    for (std::size_t s = 0; s < shares.size(); ++s) {
      const Share& share = shares[s];
      recode_words(share, first_lines[s], columns, first, end, recoded);
      for (std::size_t place = first; place < end; ++place) {
        RawColumn* const column = columns[place];
        if (column == nullptr) continue;
        if (!share.shapes.empty()) column->shapes |= share.shapes[place];
        const std::span<double> added = column->append(share.cells.subspan(place * share.rows, share.rows));
        if (column->dictionary.size() > 0) replace_words(added, recoded);
      }
    }
  });
}

}  // namespace roughcut
