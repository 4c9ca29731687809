#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "read/layout.hpp"
#include "read/raw_column.hpp"
#include "table/column.hpp"

namespace roughcut {

/// What is known of a column beside its cells.
struct TypingRules {
  const ReadSettings& settings;
  const ColumnLayout& layout;
  /// The file's decimal mark, if it shows one.
  std::optional<char> decimal;
  /// By --categorical or --numeric.
  std::optional<ColumnType> forced = {};
  /// For a column that the run does not use: in doubt it holds categories.
  bool lenient = false;
  /// Whether `decimal` is too weak a guess to make thousands of a column that has just 1.250.
  bool decimal_is_weak = false;
  /// The column held numbers in an earlier table, so even a few cells like 7 kg are no names.
  bool held_numbers = false;
  /// Where to put the unit that the numbers shed, if anyone asks.
  std::string* unit = nullptr;
};

enum class Typed { done, needs_spellings };

/// Gives `column`, which has its name, a type and the cells of `raw`. If cells stored as numbers turn out to
/// name categories, the column has to be read again as words. Where the type is in doubt, throws a LineFault
/// with the line of a word.
Typed type_column(RawColumn& raw, const TypingRules& rules, Column& column, std::vector<std::string>& notes);

/// Makes `column` the cells of a column of words as they were written. If they would mean something else in a
/// file with a decimal point and no order of dates, it gets their values instead.
void copy_column(RawColumn& raw, TypingRules rules, Column& column);

}  // namespace roughcut
