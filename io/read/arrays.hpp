#pragma once

#include "options/options.hpp"
#include "read/file_layout.hpp"
#include "read/later_table.hpp"
#include "read/raw_column.hpp"
#include "result/documents.hpp"
#include "table/table.hpp"

namespace roughcut {

/// A column that a caller holds in memory. Each word's line is its first row, from 1.
struct ArrayColumn {
  /// Unless it is declared, its words get a type as those of a CSV file do.
  Declared declared = Declared::nothing;
  Quantity quantity = Quantity::number;
  RawColumn raw = {};
  SparseRows sparse = {};
};

/// The table of such columns, for one process. The reading options that say what cells mean apply, and so do
/// the reader's questions. Fills in the source's fingerprint and notes.
Table type_arrays(std::vector<ArrayColumn> arrays, const std::vector<std::string>& names, std::size_t rows,
                  const Options& options, Source& source, Units& units);

}  // namespace roughcut
