#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "crisp/coded_table.hpp"

namespace roughcut {

using BlockRows = std::span<const Row>;

/// Below this many cells, waking threads costs more than the work.
inline constexpr std::size_t codes_worth_threads = 1 << 16;

/// Blocks of rows that some attributes cannot tell apart. Blocks that no longer matter may be left out.
struct Partition {
  std::vector<Row> rows;
  /// Where each block starts in `rows`, and then its size.
  std::vector<Row> starts = {0};

  std::size_t size() const { return starts.size() - 1; }
  bool empty() const { return rows.empty(); }
  BlockRows operator[](std::size_t block) const {
    return {rows.data() + starts[block], rows.data() + starts[block + 1]};
  }
};

Partition one_block(std::vector<Row> rows);

/// One block of all rows in order of class, which refining keeps: a class is one run of any block.
Partition rows_by_class(std::span<const std::int32_t> classes);

/// For a block in order of class.
inline bool is_pure(BlockRows block, std::span<const std::int32_t> classes) {
  return classes[block.front()] == classes[block.back()];
}

/// Calls `visit` with each class's run of a block in order of class.
template <class Visit>
void for_each_class(BlockRows block, std::span<const std::int32_t> classes, const Visit& visit) {
  constexpr std::size_t worth_bisecting = 32;
  while (!block.empty()) {
    const auto same = [&, first = classes[block.front()]](Row row) { return classes[row] == first; };
    const auto end = block.size() < worth_bisecting ? std::find_if_not(block.begin() + 1, block.end(), same)
                                                    : std::partition_point(block.begin(), block.end(), same);
    visit(BlockRows(block.begin(), end));
    block = BlockRows(end, block.end());
  }
}

/// Counts a column's values over some rows, at a cost that does not depend on how many levels it has.
class ValueCounter {
 public:
  /// Uses the calling thread's room, so a thread can have only one counter at a time.
  explicit ValueCounter(Code levels);

  /// Each value's count, which the caller must set back to 0 before counting again.
  std::uint32_t* counts;

  /// Returns the values met, in order of first appearance. A row counts `weight(row)` times, at least once.
  template <class Cell, class Weight>
  std::span<Code> count(BlockRows rows, const Cell* codes, const Weight& weight) {
    std::size_t met = 0;
    for (const Row row : rows) {
      const Code value = codes[row];
      const std::uint32_t before = counts[value];
      counts[value] = before + weight(row);
      values_[met] = value;
      met += before == 0 ? 1 : 0;
    }
    return {values_, met};
  }

 private:
  Code* values_;
};

inline constexpr auto once = [](Row) { return 1U; };

/// Copies a block's rows to `parts`, grouped by their codes and otherwise in order, and tells `report` where
/// each group ends. Groups stand in order of their codes if `sorted`, and else of first appearance.
template <class Cell, class Report>
void split_block(BlockRows block, const Cell* codes, ValueCounter& counter, bool sorted, Row* parts,
                 const Report& report) {
  const std::span<Code> values = counter.count(block, codes, once);
  if (sorted) std::sort(values.begin(), values.end());
  Row next = 0;
  for (const Code value : values) next += std::exchange(counter.counts[value], next);
  for (const Row row : block) parts[counter.counts[codes[row]]++] = row;
  for (const Code value : values) report(std::exchange(counter.counts[value], 0));
}

/// Splits each block by a column, keeping the order of rows, and leaves out the parts that `keep` rejects.
template <class Keep>
Partition refine(const Partition& coarse, const Codes& column, const Keep& keep) {
  Partition fine;
  fine.rows.resize(coarse.rows.size());
  fine.starts.reserve(coarse.starts.size());
  ValueCounter counter(column.levels());
  column.visit([&](const auto* codes) {
    Row* const rows = fine.rows.data();
    for (std::size_t b = 0; b < coarse.size(); ++b) {
      const Row first = fine.starts.back();
      Row start = first;
      split_block(coarse[b], codes, counter, false, rows + first, [&](Row size) {
        const Row end = first + size;
        if (keep(BlockRows(rows + start, rows + end))) {
          const Row kept = fine.starts.back();
          if (kept != start) std::copy(rows + start, rows + end, rows + kept);
          fine.starts.push_back(kept + end - start);
        }
        start = end;
      });
    }
  });
  fine.rows.resize(fine.starts.back());
  return fine;
}

inline Partition refine(const Partition& coarse, const Codes& column) {
  return refine(coarse, column, [](BlockRows) { return true; });
}

}  // namespace roughcut
