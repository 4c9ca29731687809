#include "read/hdf5_cells.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>

#include "hdf5/values.hpp"
#include "table/column.hpp"

namespace roughcut::h5 {

std::vector<hsize_t> shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> shape(check(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  return shape;
}

bool holds_numbers(hid_t dataset) {
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset)));
  return kind == H5T_FLOAT || kind == H5T_INTEGER || kind == H5T_ENUM;
}

Handle open_cells(hid_t file, const std::string& name) {
  Handle dataset = open(file, name);
  if (H5Iget_type(dataset) != H5I_DATASET || !holds_numbers(dataset)) {
    throw Failure(fmt::format("'{}' is no dataset of numbers", name));
  }
  const Handle creation(H5Dget_create_plist(dataset));
  if (check(H5Pget_external_count(creation)) > 0 || H5Pget_layout(creation) == H5D_VIRTUAL) {
    throw Failure(fmt::format("'{}' keeps its cells in other files", name));
  }
  for (int place = 0; place < H5Pget_nfilters(creation); ++place) {
    std::array<char, 32> title{};
    const H5Z_filter_t filter = check(
        H5Pget_filter2(creation, place, nullptr, nullptr, nullptr, title.size() - 1, title.data(), nullptr));
    if (H5Zfilter_avail(filter) <= 0) {
      throw Failure(
          fmt::format("'{}' needs the filter '{}' ({}), which this HDF5 library lacks; save it with gzip",
                      name, title.data(), filter));
    }
  }
  return dataset;
}

bool is_compressed(hid_t dataset) {
  return check(H5Pget_nfilters(Handle(H5Dget_create_plist(dataset)))) > 0;
}

bool is_written_in_full(hid_t dataset) {
  const Handle creation(H5Dget_create_plist(dataset));
  const std::vector<hsize_t> shape = shape_of(dataset);
  if (std::count(shape.begin(), shape.end(), 0) > 0) return true;
  if (H5Pget_layout(creation) != H5D_CHUNKED) return H5Dget_storage_size(dataset) > 0;
  std::vector<hsize_t> chunk(shape.size());
  check(H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
  hsize_t needed = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    needed *= (shape[axis] + chunk[axis] - 1) / chunk[axis];
  hsize_t stored = 0;
  check(H5Dget_num_chunks(dataset, Handle(H5Dget_space(dataset)), &stored));
  return stored >= needed;
}

std::optional<std::size_t> clean_cells(std::span<double> cells) {
  // This loop, which has no branch, settles the columns that we wrote.
  std::uint64_t odd = 0;
  for (const double cell : cells) {
    const double plain = std::abs(cell) < HUGE_VAL ? cell : missing_cell;
    odd |= std::bit_cast<std::uint64_t>(cell) ^ std::bit_cast<std::uint64_t>(plain);
  }
  if (odd == 0) return std::nullopt;
  for (double& cell : cells) cell = is_missing(cell) ? missing_cell : cell;
  const auto infinite =
      std::find_if(cells.begin(), cells.end(), [](double cell) { return std::isinf(cell); });
  return infinite == cells.end() ? std::nullopt : std::optional<std::size_t>(infinite - cells.begin());
}

Failure infinite_cell(std::uint64_t row, std::size_t column) {
  return Failure(fmt::format("row {}, column {} is infinite; store a gap as NaN", row + 1, column + 1));
}

void require_closed(hid_t file, const std::string& path) {
  // The library makes these two checks only with its file locks, which we turn off.
  hsize_t start = 0;
  check(H5Pget_userblock(Handle(H5Fget_create_plist(file)), &start));
  const int descriptor = ::open(path.c_str(), O_RDONLY);
  const bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  // From version 3, the superblock has flags that a writer clears as it closes the file.
  std::array<unsigned char, 12> superblock{};
  const bool is_flagged =
      pread(descriptor, superblock.data(), superblock.size(), static_cast<off_t>(start)) > 0 &&
      superblock[8] >= 3 && superblock[11] != 0;
  ::close(descriptor);
  if (is_locked) throw Failure("another program has it open for writing; wait until that one closes it");
  if (is_flagged)
    throw Failure(
        "it is open for writing, or was never closed; if its writer died, 'h5clear -s' clears that mark");
}

}  // namespace roughcut::h5
