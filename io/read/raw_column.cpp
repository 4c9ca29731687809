#include "read/raw_column.hpp"

#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <memory>

#include "read/in_parallel.hpp"

namespace roughcut {
namespace {

/// Advice on the whole pages within a span. Page faults cost as much as parsing does.
[[maybe_unused]] void advise(double* cells, std::size_t count, std::size_t page, int advice) {
  void* start = cells;
  std::size_t bytes = count * sizeof(double);
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, advice);
}

}  // namespace

void RawColumn::reserve(std::size_t rows) {
  if (rows <= cells.capacity()) return;
  cells.reserve(std::max(rows, cells.size() * 3 / 2));
#ifdef MADV_HUGEPAGE
  advise(cells.data(), rows, std::size_t{2} << 20, MADV_HUGEPAGE);
#endif
}

std::span<double> RawColumn::extend(std::size_t count) {
#ifdef MADV_POPULATE_WRITE
  if (count >= 2048 && cells.size() + count <= cells.capacity()) {
    advise(cells.data() + cells.size(), count, 4096, MADV_POPULATE_WRITE);
  }
#endif
  cells.resize(cells.size() + count);
  return std::span(cells).last(count);
}

std::vector<std::size_t> RawColumn::word_counts() const {
  std::vector<std::size_t> counts(dictionary.size());
  for (const double cell : cells) {
    if (is_word(cell)) ++counts[word_code(cell)];
  }
  return counts;
}

void append_blocks(std::span<const Block> blocks, std::span<const std::uint64_t> first_lines,
                   std::span<RawColumn* const> columns) {
  // Neighbouring columns share cache lines in a block, so one thread takes a run of them.
  const std::size_t width = columns.size();
  const std::size_t runs = std::min<std::size_t>(width, omp_get_max_threads());
  in_parallel(runs, blocks[0].rows * width * blocks.size() > cells_worth_threads / 4, [&](std::size_t run) {
    const std::size_t first = width * run / runs;
    const std::size_t end = width * (run + 1) / runs;
    std::vector<double> recoded;
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      const Block& block = blocks[b];
      recoded.resize(block.dictionary.size());
      for (std::size_t code = 0; code < recoded.size(); ++code) {
        const Dictionary::Word& word = block.dictionary.words[code];
        if (word.column < first || word.column >= end) continue;
        Dictionary& known = columns[word.column]->dictionary;
        recoded[code] = word_cell(known.add(block.dictionary.text(code), first_lines[b] + word.line));
      }
      for (std::size_t column = first; column < end; ++column) {
        if (columns[column] == nullptr) continue;
        const std::span<double> added = columns[column]->extend(block.rows);
        for (std::size_t row = 0; row < block.rows; ++row) {
          const double cell = block.cells[row * width + column];
          added[row] = is_word(cell) ? recoded[word_code(cell)] : cell;
        }
      }
    }
  });
}

}  // namespace roughcut
