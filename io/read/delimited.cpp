#include <algorithm>

#include "read/formats.hpp"
#include "read/limits.hpp"
#include "read/plain_number.hpp"
#include "read/row_splitter.hpp"
#include "table/column.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

[[noreturn]] void refuse_ragged(CellCursor row, const FileLayout& layout) {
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

bool repeats_header(std::string_view rest, const FileLayout& layout) {
  return std::any_of(layout.header_lines.begin(), layout.header_lines.end(), [&](const std::string& header) {
    if (rest[0] != header[0] && rest[0] != '\xef') return false;
    const std::string_view row = without_byte_order_mark(rest);
    return row.size() > header.size() && row.starts_with(header) && is_line_end(row[header.size()]);
  });
}

/// Whether a cell is its own text: it has no quotes, padding or guard against formulas to lose.
bool is_bare(std::string_view cell) {
  return is_visible_ascii(cell.front()) && is_visible_ascii(cell.back()) && cell.front() != '"' &&
         cell.front() != '\'' && cell.size() <= most_cell_bytes;
}

/// Reads the cells of rows into a block.
class CellReader {
 public:
  CellReader(const FileLayout& layout, Block& block, CellCursor& cursor)
      : layout_(layout),
        block_(block),
        cursor_(cursor),
        separator_(layout.dialect.separator),
        decimal_(layout.decimal.value_or('.')),
        storage_(unquoted_storage()),
        splitter_(storage_, separator_, decimal_) {
    block.shapes.assign(layout.columns.size(), 0);
    for (const ColumnLayout& column : layout.columns)
      may_hold_codes_.push_back(column.may_hold_codes ? 1 : 0);
  }

  /// Reads at least the first cell of the row at the cursor, and returns how many. The cursor stops at the
  /// end of the last.
  std::size_t read_first_cells(double* row, std::uint64_t line) {
    const char* const text = cursor_.at;
    const std::size_t found = splitter_.split({text, cursor_.end}, row);
    if (found == 0) {
      row[0] = read_cell(0, line);
      return 1;
    }
    for (const std::size_t column : splitter_.unread()) {
      const std::string_view cell(text + splitter_.start(column), text + splitter_.start(column + 1) - 1);
      if (layout_.columns[column].storage == Storage::words && is_bare(cell)) {
        const std::uint64_t head = splitter_.first_bytes(column) &
                                   ~std::uint64_t{0} >> 8 * (8 - std::min<std::size_t>(cell.size(), 8));
        row[column] = block_.word_of({cell, head, static_cast<std::uint32_t>(column)}, line);
        continue;
      }
      cursor_.at = cell.data();
      row[column] = read_cell(column, line);
      // Quotes held a separator or a line end, so the later cuts are wrong.
      if (cursor_.at != cell.data() + cell.size()) {
        splitter_.confirm(column);
        return column + 1;
      }
    }
    splitter_.confirm(found);
    cursor_.at = text + splitter_.start(found) - 1;
    return found;
  }

  /// Reads the cell at the cursor, which stops at its end.
  double read_cell(std::size_t column, std::uint64_t line) {
    double value = 0;
    const char* const stop = storage_[column] == Storage::numbers
                                 ? plain_number(cursor_.at, cursor_.end, decimal_, value)
                                 : nullptr;
    if (stop != nullptr && (*stop == separator_ || is_line_end(*stop))) {
      if (may_hold_codes_[column] != 0) block_.shapes[column] |= shapes::of({cursor_.at, stop}, decimal_);
      cursor_.at = stop;
      return value;
    }
    if (*cursor_.at == separator_ && separator_ != ' ') return missing_cell;
    return block_.cell_of(cursor_.take_cell(), layout_, column, line);
  }

  /// To be called after the last row.
  void collect_shapes() {
    for (std::size_t column = 0; column < storage_.size(); ++column)
      block_.shapes[column] |= splitter_.shapes_of(column);
  }

 private:
  /// Where one sign is both decimal mark and separator, only quoted cells can hold it.
  std::vector<Storage> unquoted_storage() const {
    std::vector<Storage> storage;
    storage.reserve(layout_.columns.size());
    for (const ColumnLayout& column : layout_.columns)
      storage.push_back(decimal_ == separator_ ? Storage::words : column.storage);
    return storage;
  }

  const FileLayout& layout_;
  Block& block_;
  CellCursor& cursor_;
  char separator_;
  char decimal_;
  std::vector<Storage> storage_;
  std::vector<std::uint8_t> may_hold_codes_;
  RowSplitter splitter_;
};

}  // namespace

void parse_delimited(std::string_view text, const FileLayout& layout, Block& block) {
  const std::size_t columns = layout.columns.size();
  CellCursor cursor(text, layout.dialect);
  CellReader reader(layout, block, cursor);
  while (cursor.at != cursor.end) {
    if (cursor.skip_empty_row()) continue;
    const char* const row_start = cursor.at;
    const std::uint64_t line = cursor.line;
    if (repeats_header({cursor.at, cursor.end}, layout)) {
      cursor.take_record();
      continue;
    }
    double* const row = block.add_row(columns, line);
    std::size_t column = reader.read_first_cells(row, line);
    bool more = cursor.more_cells();
    for (; more && column < columns; ++column, more = cursor.more_cells())
      row[column] = reader.read_cell(column, line);
    require_record_size(cursor.at - row_start, line);
    bool ragged = column + layout.optional_columns < columns;
    for (; more && !ragged; more = cursor.more_cells()) ragged = !cursor.take_cell().empty();
    if (ragged) {
      cursor.at = row_start;
      cursor.line = line;
      refuse_ragged(cursor, layout);
    }
    std::fill(row + column, row + columns, missing_cell);
  }
  reader.collect_shapes();
  block.lines = cursor.line;
}

}  // namespace roughcut
