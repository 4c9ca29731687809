#include <algorithm>

#include "read/formats.hpp"
#include "read/limits.hpp"
#include "read/plain_number.hpp"
#include "table/column.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

[[noreturn]] void refuse_ragged(CellCursor row, const Layout& layout) {
  const std::uint64_t line = row.line;
  const std::vector<std::string> cells = row.take_record();
  const std::size_t columns = layout.columns.size();
  if (cells.size() < columns) {
    throw LineFault(line,
                    "the row has {} where the table has {}; if it is a footer, --skip-footer leaves it out",
                    counted(cells.size(), "cell"), columns);
  }
  const auto stray = std::find_if(cells.begin() + columns, cells.end(),
                                  [](const std::string& cell) { return !cell.empty(); });
  throw LineFault(line, "the row has {} where the table has {}: '{}' stands past the last column",
                  counted(cells.size(), "cell"), columns, excerpt(*stray));
}

bool repeats_header(std::string_view rest, const std::string& header) {
  if (rest[0] != header[0] && rest[0] != '\xef') return false;
  rest = without_byte_order_mark(rest);
  return rest.size() > header.size() && rest.starts_with(header) && is_line_end(rest[header.size()]);
}

}  // namespace

void parse_delimited(std::string_view text, const Layout& layout, Block& block) {
  const std::size_t columns = layout.columns.size();
  const char separator = layout.dialect.separator;
  const char decimal = layout.decimal.value_or('.');
  std::vector<Storage> storage(columns);
  // Where one sign is both decimal mark and separator, only quoted cells can hold it.
  for (std::size_t column = 0; column < columns; ++column) {
    storage[column] = decimal == separator ? Storage::words : layout.columns[column].storage;
  }
  CellCursor cursor(text, layout.dialect);
  while (cursor.at != cursor.end) {
    if (cursor.skip_empty_row()) continue;
    const char* const row_start = cursor.at;
    const std::uint64_t line = cursor.line;
    if (!layout.header_line.empty() && repeats_header({cursor.at, cursor.end}, layout.header_line)) {
      cursor.take_record();
      continue;
    }
    double* const row = block.add_row(columns, line);
    std::size_t column = 0;
    bool more = true;
    for (; more && column < columns; ++column, more = cursor.more_cells()) {
      const char* const stop = storage[column] == Storage::numbers
                                   ? plain_number(cursor.at, cursor.end, decimal, row[column])
                                   : nullptr;
      if (stop != nullptr && (*stop == separator || is_line_end(*stop))) {
        cursor.at = stop;
      } else if (*cursor.at == separator && separator != ' ') {
        row[column] = missing_cell;
      } else {
        row[column] = block.cell_of(cursor.take_cell(), layout, column, line);
      }
    }
    require_record_size(cursor.at - row_start, line);
    bool ragged = column + (layout.last_is_optional ? 1 : 0) < columns;
    for (; more && !ragged; more = cursor.more_cells()) ragged = !cursor.take_cell().empty();
    if (ragged) {
      cursor.at = row_start;
      cursor.line = line;
      refuse_ragged(cursor, layout);
    }
    std::fill(row + column, row + columns, missing_cell);
  }
  block.lines = cursor.line;
}

}  // namespace roughcut
