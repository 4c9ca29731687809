#pragma once

#include "read/typing.hpp"

namespace roughcut {

/// Makes `column` the categories of a column of words, coded by first appearance. Asks about texts that
/// differ only as Yes and yes do, unless the settings say what they are.
void make_categories(RawColumn& raw, CellCounts cells, const TypingRules& rules, Column& column,
                     Remarks& remarks);

/// Makes `column` the cells' texts as they were written, marks of gaps included.
void make_verbatim(RawColumn& raw, Column& column);

}  // namespace roughcut
