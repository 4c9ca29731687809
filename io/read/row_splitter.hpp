#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "read/file_layout.hpp"
#include "read/number_shapes.hpp"

namespace roughcut {

/// The fast path of the parser of delimited text. With vector instructions, it cuts a line at every separator
/// and reads the cells that are empty or hold a number of at most 8 bytes, such as -12.75. It knows nothing
/// of quotes, so its cuts hold only up to the first other cell that the parser finds to end elsewhere.
class RowSplitter {
 public:
  /// Only columns stored as numbers get numbers.
  RowSplitter(std::span<const Storage> storage, char separator, char decimal);

  /// Splits the line at the start of `text`, and returns how many of its first cells it found: at most the
  /// columns, and fewer near the end of the text. It may write to every cell of `row`.
  std::size_t split(std::string_view text, double* row);

  /// The cells found that it did not read, in order.
  std::span<const std::uint64_t> unread() const { return {work_.unread.data(), work_.unread_count}; }
  /// Where a cell starts in the text. It ends one byte before the next one starts.
  std::size_t start(std::size_t cell) const { return work_.starts[cell]; }
  /// The 8 bytes at a cell's start, the first of them lowest.
  std::uint64_t first_bytes(std::size_t cell) const { return work_.first_bytes[cell]; }

  /// Says that the cuts of the first `count` cells were right, so that their shapes count.
  void confirm(std::size_t count) {
    if (count == work_.columns) return work_.shapes.swap(work_.next_shapes);
    std::copy_n(work_.next_shapes.begin(), count, work_.shapes.begin());
  }
  /// How the numbers that it read in a column were written.
  shapes::Set shapes_of(std::size_t column) const { return work_.shapes[column]; }

  /// What the kernels work on. The arrays are long enough for them to run past the last column.
  struct Work {
    std::size_t columns;
    char separator;
    char decimal;
    /// For each column, the longest cell that may be read as a number: 8 or 0.
    std::vector<std::int64_t> longest = {};
    std::vector<std::uint64_t> starts = {};
    std::vector<std::uint64_t> first_bytes = {};
    std::vector<std::uint64_t> unread = {};
    /// For each column, without and with the last row.
    std::vector<shapes::Set> shapes = {};
    std::vector<shapes::Set> next_shapes = {};
    std::size_t unread_count = 0;
  };

 private:
  Work work_;
};

}  // namespace roughcut
