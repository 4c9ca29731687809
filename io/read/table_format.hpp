#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "hdf5/handle.hpp"

/// What the reader and the writer of roughcut's HDF5 table share.
namespace roughcut::table_format {

inline constexpr const char* version_attribute = "roughcut_table";
inline constexpr std::int64_t version = 1;

/// The values of /types: those of Quantity, and then this one.
inline constexpr std::array<std::string_view, 4> types{"number", "date", "time", "category"};
inline constexpr std::size_t category_type = 3;

/// A box of cells in a dataset of one or two dimensions, and the same shape in memory.
struct Slab {
  Slab(hid_t dataset, std::array<hsize_t, 2> start, std::array<hsize_t, 2> count)
      : file(H5Dget_space(dataset)),
        memory(H5Screate_simple(H5Sget_simple_extent_ndims(file), count.data(), nullptr)) {
    h5::check(H5Sselect_hyperslab(file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  }

  h5::Handle file;
  h5::Handle memory;
};

}  // namespace roughcut::table_format
