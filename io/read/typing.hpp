#pragma once

#include <functional>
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
  Declared declared;
  /// By --categorical or --numeric.
  std::optional<ColumnType> forced;
  std::optional<char> decimal;
  /// "FILE, line N" for the line of a word.
  std::function<std::string(std::uint64_t)> place;
};

enum class Typed { done, needs_spellings };

/// Gives `column`, which has its name, a type and the cells of `raw`. If its numbers turn out to be names of
/// categories, it has to be read again as words. Throws an Error where the type is in doubt.
Typed type_column(RawColumn& raw, const TypingRules& rules, Column& column, std::vector<std::string>& notes);

}  // namespace roughcut
