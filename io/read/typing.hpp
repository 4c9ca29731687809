#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "read/file_layout.hpp"
#include "read/raw_column.hpp"
#include "table/column.hpp"

namespace roughcut {

/// What is known of a column beside its cells.
struct TypingRules {
  const ReadSettings& settings;
  const FileLayout& file;
  std::size_t place;
  std::string_view name = {};
  /// By --categorical or --numeric.
  std::optional<ColumnType> forced = {};
  /// For a column that the run does not use: in doubt it holds categories.
  bool lenient = false;
  /// The column held numbers in an earlier table, so even a few cells like 7 kg or 007 are no names.
  bool held_numbers = false;
  /// A gap in it costs its row.
  bool is_target = false;

  const ColumnLayout& layout() const { return file.columns[place]; }
  /// Only the user, or semicolons between the cells, back up a decimal comma. Elsewhere 1,2 may be a list.
  bool comma_is_likely() const { return settings.decimal == ',' || file.dialect.separator == ';'; }
};

/// What the user should know, or must settle, about a column.
struct Remarks {
  std::vector<std::string> notes;
  /// Each has the line of a word.
  std::vector<Question> questions;
  /// The unit that the numbers shed.
  std::string unit;
};

/// Adds the first few of these notes, one for each column or empty, and says how many more there are.
void add_column_notes(const std::vector<std::string>& by_column, std::vector<std::string>& notes);

enum class Typed { done, needs_spellings };

/// Gives `column` a type and the cells of `raw`. If cells stored as numbers may name categories, the column
/// has to be read again as words.
Typed type_column(RawColumn& raw, const TypingRules& rules, Column& column, Remarks& remarks);

/// Makes `column` the cells of a column of words as they were written. If they would mean something else in a
/// file with a decimal point and no order of dates, it gets their values instead. A column in doubt stays as
/// it was.
void copy_column(RawColumn& raw, TypingRules rules, Column& column);

}  // namespace roughcut
