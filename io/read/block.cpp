#include "read/block.hpp"

#include <array>
#include <cstring>

#include "read/formats.hpp"
#include "read/limits.hpp"
#include "read/plain_number.hpp"
#include "read/unicode.hpp"
#include "table/column.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_block_cells = std::size_t{1} << 27;

struct ShareHeader {
  std::uint64_t rows, lines, last_row_line, cells, words, letters, fault_line, fault_size, listed;
};

template <class Values>
void put(const Values& values, std::vector<char>& parcel) {
  const auto* bytes = reinterpret_cast<const char*>(values.data());
  parcel.insert(parcel.end(), bytes, bytes + values.size() * sizeof(values[0]));
}

template <class Values>
void take(std::span<const char>& parcel, std::size_t count, Values& values) {
  values.resize(count);
  if (count > 0) std::memcpy(values.data(), parcel.data(), count * sizeof(values[0]));
  parcel = parcel.subspan(count * sizeof(values[0]));
}

}  // namespace

std::string_view implied_text(const ColumnLayout& column) {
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

double Block::cell_of(std::string_view text, const Layout& layout, std::size_t column, std::uint64_t line) {
  const Storage storage = layout.columns[column].storage;
  if (text.empty() || storage == Storage::dropped) return missing_cell;
  const char* const end = text.data() + text.size();
  if (double value = 0; storage == Storage::numbers &&
                        plain_number(text.data(), end, layout.decimal.value_or('.'), value) == end) {
    return value;
  }
  require_cell_size(text, line);
  const std::size_t known = dictionary.size();
  const std::uint32_t code = dictionary.add(text, line, static_cast<std::uint32_t>(column));
  if (code == known) require_utf8(text, line);
  return word_cell(code);
}

void parse_block(std::string_view text, const Layout& layout, Block& block) {
  block.rows = 0;
  block.lines = 0;
  block.listed.clear();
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

void pack_share(const Block& block, std::size_t columns, std::size_t owner, std::size_t owners,
                std::vector<char>& parcel) {
  std::vector<std::uint32_t> codes(block.dictionary.size());
  std::vector<Dictionary::Word> words;
  std::string letters;
  for (std::size_t code = 0; code < codes.size(); ++code) {
    const Dictionary::Word& word = block.dictionary.words[code];
    if (word.column % owners != owner) continue;
    codes[code] = static_cast<std::uint32_t>(words.size());
    words.push_back({letters.size(), word.line, word.size, static_cast<std::uint32_t>(word.column / owners)});
    letters += block.dictionary.text(code);
  }
  std::vector<ListedCell> listed;
  for (const ListedCell& cell : block.listed) {
    if (cell.column % owners != owner) continue;
    listed.push_back({cell.row, static_cast<std::uint32_t>(cell.column / owners),
                      is_word(cell.value) ? word_cell(codes[word_code(cell.value)]) : cell.value});
  }
  if (block.lists_cells) columns = 0;
  const std::size_t cells = block.rows * ((columns + owners - 1 - owner) / owners);
  const std::string_view fault = block.fault ? block.fault->what() : "";
  const ShareHeader header{block.rows,
                           block.lines,
                           block.last_row_line,
                           cells,
                           words.size(),
                           letters.size(),
                           block.fault ? block.fault->line() : 0,
                           fault.size(),
                           listed.size()};
  put(std::span(&header, 1), parcel);
  parcel.resize(parcel.size() + cells * sizeof(double));
  char* next = parcel.data() + parcel.size() - cells * sizeof(double);
  for (std::size_t row = 0; row < block.rows; ++row) {
    for (std::size_t column = owner; column < columns; column += owners, next += sizeof(double)) {
      double cell = block.cells[row * columns + column];
      if (is_word(cell)) cell = word_cell(codes[word_code(cell)]);
      std::memcpy(next, &cell, sizeof cell);
    }
  }
  put(listed, parcel);
  put(words, parcel);
  put(letters, parcel);
  put(fault, parcel);
}

void unpack_share(std::span<const char>& parcel, Block& block) {
  std::vector<ShareHeader> headers;
  take(parcel, 1, headers);
  const ShareHeader& header = headers.front();
  block.rows = header.rows;
  block.lines = header.lines;
  block.last_row_line = header.last_row_line;
  take(parcel, header.cells, block.cells);
  take(parcel, header.listed, block.listed);
  take(parcel, header.words, block.dictionary.words);
  take(parcel, header.letters, block.dictionary.letters);
  std::string fault;
  take(parcel, header.fault_size, fault);
  block.fault.reset();
  if (!fault.empty()) block.fault = LineFault(header.fault_line, "{}", fault);
}

}  // namespace roughcut
