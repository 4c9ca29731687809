#pragma once

#include "read/word_values.hpp"

/// Tells codes and versions, whose zeros matter, from numbers that are merely padded with zeros.
namespace roughcut {

/// Whether the cells that are stored as numbers must be seen as they were written.
bool may_hide_padding(const RawColumn& raw, char decimal);

/// Whether the words that `reading` takes for numbers are names, such as the postcode 00501.
/// Notes why, or asks.
bool padding_makes_names(const Dictionary& words, const CellCounts& counts, const WordValues& reading,
                         const TypingRules& rules, Remarks& remarks);

}  // namespace roughcut
