#pragma once

#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace roughcut {

/// A file of a table.
struct TablePath {
  std::string path;
  /// Columns that have one text in the whole file, and that only its folders' names hold: year=2024/.
  std::vector<std::pair<std::string, std::string>> partitions = {};
};

inline auto fields_of(TablePath& file) {
  return std::tie(file.path, file.partitions);
}

/// The paths, with each folder replaced by the Parquet files below it, in the order of their names and of the
/// numbers in those. Names that start with _ or a dot are passed over, and other files are noted.
std::vector<TablePath> files_of(const std::vector<std::string>& paths, std::vector<std::string>& notes);

}  // namespace roughcut
