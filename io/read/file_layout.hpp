#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/question.hpp"
#include "read/records.hpp"
#include "read/settings.hpp"
#include "table/column.hpp"

namespace roughcut {

/// What a file says that a column is. `text` may be dates or numbers that another program failed to read.
/// `nested` cells are lists or records, and cannot be read. A column with `no_values` leaves its type to
/// other parts.
enum class Declared : std::uint8_t { nothing, numbers, categories, text, nested, no_values };

/// How a parser stores a column's cells.
enum class Storage : std::uint8_t { numbers, words, dropped };

struct ColumnLayout {
  /// Empty if the file gives none.
  std::string name;
  Declared declared = Declared::nothing;
  Storage storage = Storage::numbers;
  /// Whether it matters how its numbers are written. The first rows may rule that out.
  bool may_hold_codes = true;
  /// ARFF: the values allowed, the first of which a sparse row implies.
  std::vector<std::string> allowed = {};
  Quantity quantity = Quantity::number;
  /// ARFF: how its dates are written, if not in ISO 8601. The parser rewrites them so.
  std::string date_pattern = {};
};

using TextRows = std::vector<std::vector<std::string>>;

/// What the start of a text file tells about the rest.
struct FileLayout {
  Format format = Format::csv;
  Dialect dialect;
  /// Unset if the start of the file does not show it.
  std::optional<char> decimal;
  std::vector<ColumnLayout> columns;
  /// How many of the last columns a row may lack, since they are nearly always empty.
  std::size_t optional_columns = 0;
  bool has_names = false;
  /// The header's rows as written, which are skipped where joined files repeat them.
  std::vector<std::string> header_lines;
  /// Whether rows leave out cells, so that a small file can hold a large table.
  bool is_sparse = false;
  /// LIBSVM: the index of the first column.
  std::size_t first_index = 1;
  /// LIBSVM: the columns that no row lists, if they are left out. Then each index from the first has a column
  /// here.
  std::size_t left_out_columns = 0;
  std::vector<std::uint32_t> column_of_index;
  std::optional<std::uint64_t> declared_rows;
  /// A context's objects.
  std::vector<std::string> row_names;
  std::size_t footer_lines = 0;
  /// Where the rows start: the byte from 0 and the line from 1.
  std::uint64_t data_offset = 0;
  std::uint64_t data_line = 1;
  /// The first rows of delimited text, unless it is very wide. They help to settle a doubt about one column.
  std::shared_ptr<const TextRows> first_rows;
  std::vector<std::string> notes;
  std::vector<Question> questions;
};

/// The layout of a file that starts with `head`, which ends with a line end. None if the head is too short
/// to tell and `is_whole` is false. Throws LineFault.
std::optional<FileLayout> find_layout(std::string_view head, bool is_whole, const ReadSettings& settings);

/// A few words on the format, for people.
std::string describe_layout(const FileLayout& layout);

}  // namespace roughcut
