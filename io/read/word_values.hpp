#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "read/typing.hpp"

namespace roughcut {

enum class WordKind : std::uint8_t { gap, value, text };

/// A column's words, read as numbers or else as dates and times.
struct WordValues {
  std::vector<WordKind> kinds;
  /// `missing_cell` unless the kind is `value`.
  std::vector<double> values;
  Quantity quantity = Quantity::number;
  /// The unit that the numbers carry, if it is no known sign.
  std::string unit = {};
  /// Why the values cannot be trusted, should the column turn out to be numeric.
  std::optional<Question> doubt = {};
  std::string note = {};
};

WordValues read_words(const RawColumn& raw, const CellCounts& counts, const TypingRules& rules);

}  // namespace roughcut
