#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/fault.hpp"
#include "read/file_layout.hpp"
#include "read/number_shapes.hpp"
#include "text/dictionary.hpp"
#include "text/unicode.hpp"

namespace roughcut {

struct ListedCell {
  std::uint32_t row;
  std::uint32_t column;
  double value;
};

/// What a sparse row means by leaving out this column.
std::string_view implied_text(const ColumnLayout& column);

/// The rows of one chunk of a file. Lines count from the chunk's start.
struct Block {
  std::size_t rows = 0;
  std::uint64_t lines = 0;
  std::uint64_t last_row_line = 0;
  /// Row after row: numbers, gaps and word cells. May be longer than the rows need.
  std::vector<double> cells;
  /// If set, a sparse format's parser leaves `cells` alone, and lists just the cells that are written.
  bool lists_cells = false;
  std::vector<ListedCell> listed;
  Dictionary dictionary;
  /// How each column's numbers were written. Empty for a format that declares its types.
  std::vector<shapes::Set> shapes;
  /// What stopped the parser.
  std::optional<LineFault> fault;

  /// Makes room for a row, whose cells the caller must all set.
  double* add_row(std::size_t columns, std::uint64_t line);
  /// Sets a cell of the row that `add_row` has just returned.
  void set(double* row, std::size_t column, double cell);
  /// The cell for a text in a column of the layout.
  double cell_of(std::string_view text, const FileLayout& layout, std::size_t column, std::uint64_t line);
  /// The cell for a text that is known to be a word.
  double word_of(const Dictionary::Key& key, std::uint64_t line) {
    const std::size_t known = dictionary.size();
    const std::uint32_t code = dictionary.add(key, line);
    if (code == known) require_utf8(key.text, line);
    return word_cell(code);
  }
};

/// Parses whole records that end with a line end into `block`, whose memory is used again.
void parse_block(std::string_view text, const FileLayout& layout, Block& block);

}  // namespace roughcut
