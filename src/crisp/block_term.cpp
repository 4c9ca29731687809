#include "crisp/block_term.hpp"

#include <bit>

namespace roughcut {

BlockCounts count_block(BlockRows block, std::span<const std::int32_t> classes) {
  BlockCounts counts;
  for_each_class(block, classes,
                 [&](BlockRows run) { counts.add_class(static_cast<std::uint32_t>(run.size())); });
  return counts;
}

SplitSums::SplitSums(const Partition& partition, std::span<const std::int32_t> classes)
    : partition_(partition) {
  for (std::size_t b = 0; b < partition.size(); ++b) {
    for_each_class(partition[b], classes, [&](BlockRows run) { runs_.push_back(run); });
    first_runs_.push_back(static_cast<Row>(runs_.size()));
  }
}

template <class Cell, class Weight>
ExactSum SplitSums::sum_by_counts(const Cell* codes, Code levels, const BlockTerm& term,
                                  const Weight& weight) const {
  thread_local std::vector<BlockCounts> empty_parts;
  thread_local std::vector<Code> part_values;
  if (empty_parts.size() <= levels) {
    empty_parts.resize(levels + 1);
    part_values.resize(levels + 1);
  }
  BlockCounts* const parts = empty_parts.data();
  Code* const values = part_values.data();
  ValueCounter counter(levels);
  ExactSum sum;
  for (std::size_t b = 0; b < partition_.size(); ++b) {
    std::size_t met = 0;
    for (Row run = first_runs_[b]; run < first_runs_[b + 1]; ++run) {
      for (const Code value : counter.count(runs_[run], codes, weight)) {
        values[met] = value;
        met += parts[value].size == 0 ? 1 : 0;
        parts[value].add_class(std::exchange(counter.counts[value], 0));
      }
    }
    for (const Code value : std::span(values, met)) sum.add(term(std::exchange(parts[value], {})));
  }
  return sum;
}

// The parts, or the rows of the pure ones, need only which values each class has: one word, for up to 64.
template <class Cell>
std::size_t SplitSums::sum_by_sets(const Cell* codes, bool count_blocks) const {
  std::size_t sum = 0;
  for (std::size_t b = 0; b < partition_.size(); ++b) {
    std::uint64_t met = 0;
    std::uint64_t mixed = 0;
    for (Row run = first_runs_[b]; run < first_runs_[b + 1]; ++run) {
      std::uint64_t in_class = 0;
      for (const Row row : runs_[run]) in_class |= std::uint64_t{1} << codes[row];
      mixed |= met & in_class;
      met |= in_class;
    }
    if (count_blocks) {
      sum += std::popcount(met);
    } else if (met != mixed) {
      for (const Row row : partition_[b]) sum += (~mixed >> codes[row]) & 1;
    }
  }
  return sum;
}

ExactSum SplitSums::sum(const Codes& column, const BlockTerm& term,
                        std::span<const std::uint32_t> weights) const {
  const bool count_blocks = term.kind == BlockTerm::Kind::blocks;
  const bool by_sets = count_blocks || (term.kind == BlockTerm::Kind::dependency && term.precision == 1);
  return column.visit([&](const auto* codes) {
    if (!weights.empty())
      return sum_by_counts(codes, column.levels(), term, [&](Row row) { return weights[row]; });
    if (!by_sets || column.levels() > 64) return sum_by_counts(codes, column.levels(), term, once);
    ExactSum whole;
    whole.add(static_cast<double>(sum_by_sets(codes, count_blocks)));
    return whole;
  });
}

}  // namespace roughcut
