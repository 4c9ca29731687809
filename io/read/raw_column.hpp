#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "read/share.hpp"
#include "text/dictionary.hpp"

namespace roughcut {

/// What a column's cells are, gaps aside.
struct CellCounts {
  /// How often each word occurs.
  std::vector<std::size_t> words;
  std::size_t numbers = 0;
};

/// A column as read, before it has a type.
class RawColumn {
 public:
  /// Numbers, gaps and word cells.
  std::vector<double> cells;
  Dictionary dictionary;
  /// How the cells that are stored as numbers were written.
  shapes::Set shapes = 0;

  /// Makes room for rows that are sure to come.
  void reserve(std::size_t rows);
  /// Adds cells for the caller to set.
  std::span<double> extend(std::size_t count);
  /// Adds these cells, and returns their copies.
  std::span<double> append(std::span<const double> added);
  CellCounts count_cells() const;

 private:
  void map_pages(std::size_t rows);

  std::size_t reserved_rows_ = 0;
  std::size_t mapped_rows_ = 0;
};

/// Appends the shares of just these columns. `first_lines` are added to each share's own lines.
/// Null columns are passed over.
void append_shares(std::span<const Share> shares, std::span<const std::uint64_t> first_lines,
                   std::span<RawColumn* const> columns);

}  // namespace roughcut
