#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace roughcut {

/// One cell of a CSV file, quoted if it needs it. Text that a spreadsheet would run as a formula gets
/// an apostrophe in front; signed numbers, and a sign alone, stay as they are.
std::string csv_cell(std::string_view text, char separator = ',');

/// An unquoted cell's text without the apostrophe that `csv_cell` adds.
std::string_view without_formula_guard(std::string_view cell);

/// Such cells, joined and ended with a line feed.
std::string csv_row(const std::vector<std::string>& cells, char separator = ',');

}  // namespace roughcut
