#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace roughcut {

/// Stores the names of all of a table's columns in an open result file, as /state/table_columns.
void write_column_list(std::int64_t file, const std::vector<std::string>& names);

/// None if the file lacks them.
std::vector<std::string> read_column_list(std::int64_t file);

}  // namespace roughcut
