#pragma once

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
};

/// Collective. Reads these files as parts of one table: each rank parses its share of the rows, and then
/// whole columns are dealt out in turn. The table has at least one row, and its names are distinct.
LoadedTable load_table(Job& job, const std::vector<std::string>& paths);

}  // namespace roughcut
