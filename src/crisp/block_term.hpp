#pragma once

#include <algorithm>

#include "crisp/count_log.hpp"
#include "crisp/partition.hpp"
#include "exact_sum.hpp"

namespace roughcut {

/// All that the measures need of a block. Add its classes in ascending order, so that the bits repeat.
struct BlockCounts {
  std::uint32_t size = 0;
  std::uint32_t largest_class = 0;
  double count_logs = 0;

  void add_class(std::uint32_t count) {
    size += count;
    largest_class = std::max(largest_class, count);
    count_logs += count_log(count);
  }
  /// The classes' entropy, times the size.
  double bits() const { return count_log(size) - count_logs; }
};

/// Whether `part` rows of a block put it in a lower approximation at Ziarko's precision.
inline bool reaches_precision(std::uint32_t part, std::uint32_t size, double precision) {
  return static_cast<double>(part) / size >= precision;
}

/// Under a crisp relation, the sum of a measure's terms over the rows of one block.
struct BlockTerm {
  /// `blocks` is no measure: it counts them.
  enum class Kind { entropy, conditional_entropy, monotone_entropy, dependency, blocks };

  Kind kind;
  /// Those of the whole table.
  double rows = 1;
  double precision = 1;

  double operator()(const BlockCounts& block) const {
    switch (kind) {
      case Kind::conditional_entropy:
        return block.bits();
      case Kind::dependency:
        return reaches_precision(block.largest_class, block.size, precision) ? block.size : 0;
      case Kind::entropy:
        return block.size * std::log2(rows) - count_log(block.size);
      case Kind::monotone_entropy:
        return block.size * block.bits() / rows;
      case Kind::blocks:
        break;
    }
    return 1;
  }

  bool reads_classes() const { return kind != Kind::entropy && kind != Kind::blocks; }
};

/// For a block in order of class.
BlockCounts count_block(BlockRows block, std::span<const std::int32_t> classes);

/// Sums the terms of the blocks that a column would split a partition into, without splitting it.
class SplitSums {
 public:
  /// The partition, whose blocks are in order of class, must outlive it.
  SplitSums(const Partition& partition, std::span<const std::int32_t> classes);

  /// Each row counts `weights[row]` times, or once if there are no weights.
  ExactSum sum(const Codes& column, const BlockTerm& term, std::span<const std::uint32_t> weights = {}) const;

 private:
  template <class Cell, class Weight>
  ExactSum sum_by_counts(const Cell* codes, Code levels, const BlockTerm& term, const Weight& weight) const;
  template <class Cell>
  std::size_t sum_by_sets(const Cell* codes, bool count_blocks) const;

  const Partition& partition_;
  /// Each class's run of each block, block after block.
  std::vector<BlockRows> runs_;
  /// Where each block's runs start, and then their number.
  std::vector<Row> first_runs_{0};
};

}  // namespace roughcut
