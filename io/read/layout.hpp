#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/records.hpp"
#include "read/settings.hpp"

namespace roughcut {

/// What a file says that a column is.
enum class Declared : std::uint8_t { nothing, numbers, categories, dates };

/// How a parser stores a column's cells.
enum class Storage : std::uint8_t { numbers, words, dropped };

struct ColumnLayout {
  /// Empty if the file gives none.
  std::string name;
  Declared declared = Declared::nothing;
  Storage storage = Storage::numbers;
  /// ARFF: the values allowed, the first of which a sparse row implies.
  std::vector<std::string> allowed = {};
};

/// What the start of a text file tells about the rest.
struct Layout {
  Format format = Format::csv;
  Dialect dialect;
  /// Unset if the start of the file does not show it.
  std::optional<char> decimal;
  std::vector<ColumnLayout> columns;
  /// A row may lack the columns past these, which only trailing separators made.
  std::size_t fewest_cells = 0;
  bool has_header = false;
  /// Where the rows start: the byte from 0 and the line from 1.
  std::uint64_t data_offset = 0;
  std::uint64_t data_line = 1;
  std::vector<std::string> notes;
};

/// The layout of a file that starts with `head`, which ends with a line end. None if the head is too short
/// to tell and `is_whole` is false. Throws LineFault.
std::optional<Layout> find_layout(std::string_view head, bool is_whole, const ReadSettings& settings);

}  // namespace roughcut
