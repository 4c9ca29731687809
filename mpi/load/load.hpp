#pragma once

#include <functional>
#include <string>
#include <vector>

#include "job.hpp"
#include "read/settings.hpp"
#include "result/documents.hpp"

namespace roughcut {

/// Its Source is the same on every rank.
struct LoadedTable : Source {
  Table table = {};
  /// The name of the column that --labels added, which is then the target.
  std::string labels_column = {};
  /// For each file, a line on its format.
  std::vector<std::string> forms = {};
  /// LIBSVM: the first index and the number of indices, if some have no column.
  std::pair<std::size_t, std::size_t> all_indices = {};

  /// The table's, and those that it lost so.
  std::vector<std::string> names_in_file() const;
};

/// Which of a table's columns a command is after, and in what form. The others may hold anything.
struct ColumnChoice {
  /// Gets the names and that of the column of --labels, if any, and returns places. Must not be collective.
  /// Unset, all columns are read.
  std::function<std::vector<std::size_t>(const std::vector<std::string>& names, const std::string& labels)>
      places = {};
  /// Makes each a categorical column of its cells as they were written. HDF5 cells keep their type.
  bool as_written = false;
  /// Columns of an earlier table. A LIBSVM file has them even if no row lists them, since that means 0.
  std::vector<std::string> expected = {};
  /// Those of them that held numbers. They are numeric if their cells share a unit, however few they are.
  std::vector<std::string> held_numbers = {};
  /// Lets the columns of sparse ARFF and LIBSVM files stay sparse, in time and memory that follow the cells
  /// written.
  bool keeps_sparse = false;
  /// Unset, a LIBSVM file may lose the columns that no row lists, other than the expected ones.
  bool needs_unlisted = true;
  /// See ReadSettings.
  bool keeps_digits = false;
};

/// Collective. Reads these files as parts of one table: each rank parses its share of the rows, and then
/// whole columns are dealt out in turn. The table has at least one row.
LoadedTable load_table(Job& job, const Options& options, const std::vector<std::string>& paths,
                       const ColumnChoice& choice = {});

/// Collective. The table that a method works on, which ends the job's phase of reading: in a dry run, a
/// sample. Names the target in `how` if that came from --labels.
LoadedTable load_for_method(Job& job, const std::vector<std::string>& paths, bool keeps_sparse,
                            Preparation& how, bool needs_unlisted = true);

}  // namespace roughcut
