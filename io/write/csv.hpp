#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace roughcut {

/// One cell of a CSV file, quoted if it needs it. Text that a spreadsheet would run as a formula gets
/// an apostrophe in front; signed numbers, and a sign alone, stay as they are.
std::string csv_cell(std::string_view text, char separator = ',');

/// Such cells, joined and ended with a line feed.
std::string csv_row(const std::vector<std::string>& cells, char separator = ',');

}  // namespace roughcut
