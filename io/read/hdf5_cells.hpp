#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hdf5/handle.hpp"

/// What the readers of roughcut's HDF5 table and of a plain dataset share. All throw h5::Failure.
namespace roughcut::h5 {

std::vector<hsize_t> shape_of(hid_t dataset);
bool holds_numbers(hid_t dataset);
bool is_compressed(hid_t dataset);
/// Whether the file stores every cell. For the others the library would make up a fill value.
bool is_written_in_full(hid_t dataset);

/// Opens a dataset of numbers whose cells lie in this file, not in others that it names.
Handle open_cells(hid_t file, const std::string& name);

/// Makes every NaN the plain gap, so that none passes for a word. Returns the place of an infinity, if any.
std::optional<std::size_t> clean_cells(std::span<double> cells);
Failure infinite_cell(std::uint64_t row, std::size_t column);

/// Refuses a file that another program has open for writing, or never closed.
void require_closed(hid_t file, const std::string& path);

}  // namespace roughcut::h5
