#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "read/block.hpp"
#include "read/dictionary.hpp"

namespace roughcut {

/// A column as read, before it has a type.
struct RawColumn {
  /// Numbers, gaps and word cells.
  std::vector<double> cells;
  Dictionary dictionary;

  void reserve(std::size_t rows);
  /// Adds cells for the caller to set.
  std::span<double> extend(std::size_t count);
  /// How often each word occurs.
  std::vector<std::size_t> word_counts() const;
};

/// Appends blocks that hold just these columns. `first_lines` are added to each block's own lines.
/// Null columns are passed over.
void append_blocks(std::span<const Block> blocks, std::span<const std::uint64_t> first_lines,
                   std::span<RawColumn* const> columns);

}  // namespace roughcut
