#include "read/block.hpp"

#include <array>

#include "read/formats.hpp"
#include "read/limits.hpp"
#include "read/plain_number.hpp"
#include "table/column.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_block_cells = std::size_t{1} << 27;

}  // namespace

std::string_view implied_text(const ColumnLayout& column) {
  if (!column.date_pattern.empty()) return "1970-01-01";
  if (column.declared == Declared::numbers) return "0";
  return column.allowed.empty() ? std::string_view() : column.allowed[0];
}

void Block::set(double* row, std::size_t column, double cell) {
  if (lists_cells) {
    listed.push_back({static_cast<std::uint32_t>(rows - 1), static_cast<std::uint32_t>(column), cell});
  } else {
    row[column] = cell;
  }
}

double* Block::add_row(std::size_t columns, std::uint64_t line) {
  if (lists_cells) columns = 0;
  last_row_line = line;
  if (cells.size() < ++rows * columns) {
    if (rows * columns > most_block_cells) throw LineFault(line, "these few bytes claim too large a table");
    cells.resize(rows * columns * 5 / 4);
  }
  return cells.data() + (rows - 1) * columns;
}

double Block::cell_of(std::string_view text, const FileLayout& layout, std::size_t column,
                      std::uint64_t line) {
  const Storage storage = layout.columns[column].storage;
  if (text.empty() || storage == Storage::dropped) return missing_cell;
  const char* const end = text.data() + text.size();
  if (double value = 0; storage == Storage::numbers &&
                        plain_number(text.data(), end, layout.decimal.value_or('.'), value) == end) {
    if (!shapes.empty()) shapes[column] |= shapes::of(text, layout.decimal.value_or('.'));
    return value;
  }
  require_cell_size(text, line);
  return word_of({text, Dictionary::head_of(text), static_cast<std::uint32_t>(column)}, line);
}

void parse_block(std::string_view text, const FileLayout& layout, Block& block) {
  block.rows = 0;
  block.lines = 0;
  block.listed.clear();
  block.shapes.clear();
  block.dictionary.clear();
  block.fault.reset();
  try {
    static constexpr std::array parsers{parse_delimited, parse_arff, parse_libsvm, parse_cxt};
    parsers.at(static_cast<std::size_t>(layout.format))(text, layout, block);
  } catch (const LineFault& fault) {
    block.fault = fault;
    block.rows = 0;
  }
}

}  // namespace roughcut
