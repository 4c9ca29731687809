#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hdf5/handle.hpp"
#include "read/block.hpp"

namespace roughcut {

/// A dataset of numbers that another program wrote, read as its attributes declare. Throws h5::Failure.
class Hdf5Matrix {
 public:
  /// Picks the dataset, and gives `layout` its columns, rows and notes. Reads no cells.
  Hdf5Matrix(hid_t file, const ReadSettings& settings, FileLayout& layout);

  /// Refuses cells that were never written, unless they are declared to be gaps.
  void require_written() const;
  /// How many rows to read at once.
  std::uint64_t slab_rows() const;
  void read_rows(std::uint64_t first, std::size_t count, Block& block) const;

 private:
  void read_declarations(FileLayout& layout);

  std::string name_;
  h5::Handle dataset_;
  /// MATLAB stores a matrix column after column.
  bool is_transposed_;
  std::size_t columns_ = 0;
  /// The stored values that mean a gap, and whether an unwritten cell is one.
  std::vector<double> gap_values_;
  bool fills_with_gaps_ = false;
  /// netCDF's packing: value = stored × scale + offset.
  double scale_ = 1;
  double offset_ = 0;
};

}  // namespace roughcut
