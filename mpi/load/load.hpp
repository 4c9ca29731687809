#pragma once

#include <functional>
#include <string>
#include <vector>

#include "job.hpp"
#include "read/settings.hpp"
#include "table/column.hpp"

namespace roughcut {

struct LoadedTable {
  DealtTable table;
  /// A hash of the names and cells, the same for any file format and number of ranks.
  std::string fingerprint;
  /// What the reader inferred or skipped that the user should know. The same on every rank.
  std::vector<std::string> notes;
  /// The name of the column that --labels added, which is then the target.
  std::string labels_column;
  /// For each file, a line on its format.
  std::vector<std::string> forms = {};
  /// The objects' names if all files are .cxt, and else none.
  std::vector<std::string> row_names = {};
};

/// Collective. Reads these files as parts of one table: each rank parses its share of the rows, and then
/// whole columns are dealt out in turn. The table has at least one row, and its names are distinct.
LoadedTable load_table(Job& job, const std::vector<std::string>& paths);

/// Which of a table's columns a command is after.
struct ColumnChoice {
  /// Gets the names and that of the column of --labels, if any, and returns places. Must not be collective.
  std::function<std::vector<std::size_t>(const std::vector<std::string>& names, const std::string& labels)>
      places;
  /// Makes each a categorical column of its cells as they were written. HDF5 cells keep their type.
  bool as_written = false;
  /// Columns of an earlier table. A LIBSVM file has them even if no row lists them, since that means 0.
  std::vector<std::string> expected = {};
};

/// Collective. The same for some columns, in the order chosen. The others may hold anything.
LoadedTable load_columns(Job& job, const std::vector<std::string>& paths, const ColumnChoice& choice);

}  // namespace roughcut
