#include "read/hdf5_matrix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "hdf5/values.hpp"
#include "read/hdf5_cells.hpp"
#include "read/limits.hpp"
#include "read/table_format.hpp"

namespace roughcut {
namespace {

using h5::check;
using h5::Failure;
using h5::Handle;

struct Dataset {
  std::string name;
  std::vector<hsize_t> shape;
  bool holds_numbers;
};

/// All but the axes of other datasets. Refuses layouts that spread a table over several.
std::vector<Dataset> datasets_in(hid_t file) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* list) -> herr_t {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  check(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, collect, &names));
  std::vector<Dataset> datasets;
  for (const std::string& name : names) {
    const Handle object = h5::open(file, name);
    if (h5::has_attribute(object, "pandas_type"))
      throw Failure(fmt::format("'{}' was written by pandas' to_hdf; save the table with to_csv", name));
    if (name == "#subsystem#") throw Failure("it holds a MATLAB table or object; save it with writetable");
    if (H5Iget_type(object) == H5I_DATASET && !h5::has_attribute(object, "REFERENCE_LIST"))
      datasets.push_back({name, h5::shape_of(object), h5::holds_numbers(object)});
  }
  return datasets;
}

std::string listed(const std::vector<Dataset>& datasets) {
  constexpr std::size_t most_named = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(datasets.size(), most_named); ++i)
    text += fmt::format("{}'{}'", i == 0 ? "" : ", ", excerpt(datasets[i].name));
  return datasets.size() > most_named ? text + ", ..." : text;
}

template <class Test>
std::vector<Dataset> those_that(std::vector<Dataset> datasets, const Test& test) {
  std::erase_if(datasets, [&](const Dataset& dataset) { return !test(dataset); });
  return datasets;
}

/// Other datasets with an entry for each row are more columns of the table, so they are not left out unasked.
/// Only a single list of numbers may be, since that is what --labels takes.
void account_for_others(std::vector<Dataset> others, const Dataset& matrix, const ReadSettings& settings,
                        FileLayout& layout) {
  const auto has_row_entries = [&](const Dataset& other) {
    return !other.shape.empty() && other.shape[0] == matrix.shape[0];
  };
  const std::vector<Dataset> columns = those_that(others, has_row_entries);
  const bool are_labels = columns.size() == 1 && columns[0].holds_numbers && columns[0].shape.size() == 1;
  if (!columns.empty() && !are_labels) {
    throw Failure(
        fmt::format("its table is spread over '{}' and {}; save it as CSV, or read just the first with {}",
                    excerpt(matrix.name), listed(columns), option_text("dataset", matrix.name)));
  }
  if (settings.has_labels) std::erase_if(others, has_row_entries);
  if (others.empty()) return;
  layout.notes.push_back(
      fmt::format("only '{}' is read, not {}{}", excerpt(matrix.name), listed(others),
                  are_labels && !settings.has_labels ? "; --labels with this file adds a target" : ""));
}

std::string chosen_dataset(hid_t file, const ReadSettings& settings, FileLayout& layout) {
  if (!settings.dataset.empty()) return settings.dataset;
  const std::size_t rank = settings.one_column ? 1 : 2;
  const auto fits = [&](const Dataset& dataset) {
    return dataset.holds_numbers && dataset.shape.size() == rank;
  };
  const std::vector<Dataset> all = datasets_in(file);
  const std::vector<Dataset> fitting = those_that(all, fits);
  if (fitting.empty()) {
    throw Failure(
        fmt::format("it has no {}-D dataset of numbers{}", rank, all.empty() ? "" : ", only " + listed(all)));
  }
  if (fitting.size() > 1) {
    throw Failure(fmt::format("it has several {}-D datasets ({}){}", rank, listed(fitting),
                              settings.one_column ? "" : "; name one with --dataset"));
  }
  if (!settings.one_column)
    account_for_others(those_that(all, std::not_fn(fits)), fitting[0], settings, layout);
  return fitting[0].name;
}

/// None if the attribute is absent or is text.
std::vector<double> attribute_numbers(hid_t dataset, const char* name) {
  if (!h5::has_attribute(dataset, name)) return {};
  const Handle attribute(H5Aopen(dataset, name, H5P_DEFAULT));
  const H5T_class_t kind = H5Tget_class(Handle(H5Aget_type(attribute)));
  if (kind != H5T_FLOAT && kind != H5T_INTEGER) return {};
  std::vector<double> numbers(check(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute)))));
  if (!numbers.empty()) check(H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()));
  return numbers;
}

}  // namespace

Hdf5Matrix::Hdf5Matrix(hid_t file, const ReadSettings& settings, FileLayout& layout)
    : name_(chosen_dataset(file, settings, layout)),
      dataset_(h5::open_cells(file, name_)),
      is_transposed_(!settings.one_column && h5::has_attribute(dataset_, "MATLAB_class")) {
  std::vector<hsize_t> shape = h5::shape_of(dataset_);
  const std::size_t rank = settings.one_column ? 1 : 2;
  if (shape.size() != rank) throw Failure(fmt::format("'{}' is not {}-D", name_, rank));
  shape.resize(2, 1);
  if (is_transposed_) {
    std::swap(shape[0], shape[1]);
    layout.notes.push_back(
        fmt::format("'{}' is read as MATLAB shows it, {} by {}", name_, shape[0], shape[1]));
  }
  if (shape[1] > most_columns)
    throw Failure(fmt::format("there are more than the limit of {} columns", most_columns));
  if (shape[0] > 0 && shape[1] > 0 && H5Dget_storage_size(dataset_) == 0) {
    throw Failure(
        fmt::format("'{}' claims {} by {} cells, but none was ever written", name_, shape[0], shape[1]));
  }
  columns_ = shape[1];
  layout.declared_rows = shape[0];
  layout.columns.resize(columns_, {"", Declared::numbers});
  read_declarations(layout);
}

void Hdf5Matrix::read_declarations(FileLayout& layout) {
  const Handle type(H5Dget_type(dataset_));
  if (H5Tget_class(type) == H5T_ENUM) return;
  gap_values_ = attribute_numbers(dataset_, "_FillValue");
  for (const double value : attribute_numbers(dataset_, "missing_value")) gap_values_.push_back(value);
  // An attribute may hold more digits than the cells do.
  if (H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == sizeof(float)) {
    for (double& value : gap_values_) value = static_cast<float>(value);
  }
  const auto is_listed = [&](double value) {
    return std::count(gap_values_.begin(), gap_values_.end(), value) > 0;
  };
  const Handle creation(H5Dget_create_plist(dataset_));
  H5D_fill_value_t definition{};
  H5D_fill_time_t time{};
  check(H5Pfill_value_defined(creation, &definition));
  check(H5Pget_fill_time(creation, &time));
  if (definition == H5D_FILL_VALUE_USER_DEFINED) {
    double fill = 0;
    check(H5Pget_fill_value(creation, H5T_NATIVE_DOUBLE, &fill));
    // Writers set a fill value of 0 by habit, and their zeros are data.
    if (fill != 0 && !is_listed(fill)) gap_values_.push_back(fill);
    fills_with_gaps_ = time != H5D_FILL_TIME_NEVER && (fill != 0 || is_listed(fill));
  }
  std::erase_if(gap_values_, is_missing);
  if (!gap_values_.empty()) {
    layout.notes.push_back(
        fmt::format("cells that hold the declared fill value {} are gaps", fmt::join(gap_values_, " or ")));
  }
  for (const double value : attribute_numbers(dataset_, "scale_factor")) scale_ = value;
  for (const double value : attribute_numbers(dataset_, "add_offset")) offset_ = value;
}

void Hdf5Matrix::require_written() const {
  if (fills_with_gaps_ || h5::is_written_in_full(dataset_)) return;
  throw Failure(fmt::format("parts of '{}' were never written; its program may have stopped early", name_));
}

std::uint64_t Hdf5Matrix::slab_rows() const {
  // Whole chunks, so that none is decompressed twice.
  std::array<hsize_t, 2> chunk{1, 1};
  if (h5::is_compressed(dataset_))
    check(H5Pget_chunk(Handle(H5Dget_create_plist(dataset_)), 2, chunk.data()));
  const hsize_t chunk_rows = chunk[is_transposed_ ? 1 : 0];
  const std::uint64_t wanted = std::max<std::uint64_t>((std::uint64_t{1} << 18) / columns_, 4);
  return (wanted + chunk_rows - 1) / chunk_rows * chunk_rows;
}

void Hdf5Matrix::read_rows(std::uint64_t first, std::size_t count, Block& block) const {
  std::vector<double>& cells = block.cells;
  block.rows = count;
  cells.resize(count * columns_);
  if (count == 0) return;
  const table_format::Slab slab = is_transposed_
                                      ? table_format::Slab(dataset_, {0, first}, {columns_, count})
                                      : table_format::Slab(dataset_, {first, 0}, {count, columns_});
  check(H5Dread(dataset_, H5T_NATIVE_DOUBLE, slab.memory, slab.file, H5P_DEFAULT, cells.data()));
  if (is_transposed_) {
    const std::vector<double> by_column = cells;
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = by_column[i % columns_ * count + i / columns_];
  }
  for (const double value : gap_values_) std::replace(cells.begin(), cells.end(), value, missing_cell);
  if (scale_ != 1 || offset_ != 0) {
    for (double& cell : cells) cell = cell * scale_ + offset_;
  }
  if (const auto place = h5::clean_cells(cells))
    throw h5::infinite_cell(first + *place / columns_, *place % columns_);
}

}  // namespace roughcut
