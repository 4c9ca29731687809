#pragma once

#include <array>
#include <optional>

#include "hdf5/handle.hpp"
#include "output_file.hpp"
#include "table/table.hpp"

namespace roughcut {

/// Writes roughcut's HDF5 table (docs/input.md), one column at a time. All faults are `cannot_write` Errors.
class TableWriter {
 public:
  /// Takes the rows, names and types from `table`, and no cells.
  TableWriter(OutputFile& file, const Table& table);

  /// The next of the table's columns.
  void write(const Column& column);
  void commit();

 private:
  template <class Work>
  void guarded(const Work& work) const;

  OutputFile& output_;
  std::optional<h5::Handle> file_;
  std::optional<h5::Handle> levels_;
  /// Of numbers, and of codes.
  std::array<std::optional<h5::Handle>, 2> datasets_;
  std::array<hsize_t, 2> written_{};
};

}  // namespace roughcut
