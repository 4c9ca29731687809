#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fuzzy/row_sample.hpp"

namespace roughcut {

/// Places in a sample, rising.
using LocalBlock = std::vector<std::uint32_t>;

/// An attribute that rows are split on.
struct SplitAttribute {
  /// For each row of the sample, in kernel widths. NaN is like everything.
  std::vector<double> positions;
  /// The same in a byte, by rank. Splits need no finer order, and can then count instead of sorting.
  std::vector<std::uint8_t> quantiles;

  explicit SplitAttribute(std::vector<double> given);
};

struct WeightedSplit {
  const SplitAttribute* attribute;
  int weight;
};

/// Splits a sample into equal blocks of at most `block_rows` near neighbours, as a k-d tree does: each set of
/// rows is cut near the median of the attribute on which they are least alike, and ties go in seeded order.
/// With no attributes the blocks are random. Costs O(rows × log blocks).
std::vector<LocalBlock> split_into_blocks(const RowSample& sample, std::span<const WeightedSplit> attributes,
                                          std::size_t block_rows);

}  // namespace roughcut
