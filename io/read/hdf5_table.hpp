#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hdf5/handle.hpp"
#include "read/block.hpp"
#include "read/hdf5_matrix.hpp"
#include "read/raw_column.hpp"

namespace roughcut {

/// An HDF5 file that holds roughcut's table (docs/input.md) or a plain dataset of numbers.
/// All faults are Errors.
class Hdf5Table {
 public:
  /// Reads no cells. The layout's `declared_rows` is set.
  Hdf5Table(std::string path, const ReadSettings& settings);

  const FileLayout& layout() const { return layout_; }
  /// Our own table is read by columns, and a plain dataset by rows.
  bool is_stored_by_column() const { return !matrix_; }

  /// Refuses cells that were never written.
  void require_written() const;
  /// Appends the table's columns `first`, `first + step`, ... to those of `columns` that are not null.
  void append_columns(std::size_t first, std::size_t step, std::span<RawColumn* const> columns) const;
  /// How many rows of a plain dataset to read at once.
  std::uint64_t slab_rows() const;
  void read_rows(std::uint64_t first, std::size_t count, Block& block) const;

 private:
  void open_table();
  void read_column(std::size_t column, RawColumn& raw) const;
  template <class Work>
  void guarded(const Work& work) const;

  std::string path_;
  FileLayout layout_;
  std::optional<h5::Handle> file_;
  std::optional<Hdf5Matrix> matrix_;
  std::optional<h5::Handle> numbers_;
  std::optional<h5::Handle> codes_;
  /// Each column's place in `numbers_` or `codes_`.
  std::vector<std::size_t> places_;
  /// A piece is cleared, read and checked while it is in the cache. Compressed columns are read whole.
  std::size_t piece_rows_ = std::size_t{1} << 15;
};

}  // namespace roughcut
