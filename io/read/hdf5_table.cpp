#include "read/hdf5_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "hdf5/values.hpp"
#include "parallel/threads.hpp"
#include "read/hdf5_cells.hpp"
#include "read/limits.hpp"
#include "read/table_format.hpp"
#include "text/unicode.hpp"

namespace roughcut {
namespace {

using h5::check;
using h5::Failure;
using h5::Handle;

/// The library serves one thread at a time. The others meanwhile claim and check their memory.
std::mutex& library_in_use() {
  static std::mutex mutex;
  return mutex;
}

/// Without its cache of chunks, the library reads straight into the caller's memory.
Handle open_uncached(hid_t file, const std::string& name) {
  h5::open_cells(file, name);
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  check(H5Pset_chunk_cache(access, 0, 0, 1));
  return Handle(H5Dopen2(file, name.c_str(), access));
}

std::vector<std::string> read_texts(hid_t file, const std::string& name) {
  std::vector<std::string> texts = h5::read_list<std::string>(h5::open(file, name));
  for (const std::string& text : texts) require_utf8(text, 0);
  return texts;
}

}  // namespace

template <class Work>
void Hdf5Table::guarded(const Work& work) const {
  try {
    work();
  } catch (const Failure& failure) {
    throw Error(ExitCode::bad_data, "{}: {}", path_, failure.what());
  } catch (const LineFault&) {
    throw Error(ExitCode::bad_data, "{}: its names and levels must be UTF-8", path_);
  }
}

Hdf5Table::Hdf5Table(std::string path, const ReadSettings& settings) : path_(std::move(path)) {
  layout_.format = Format::hdf5;
  layout_.decimal = '.';
  guarded([&] {
    file_ = h5::open_file(path_);
    h5::require_closed(*file_, path_);
    if (h5::has_attribute(*file_, table_format::version_attribute)) return open_table();
    if (h5::has_attribute(*file_, "format_version") && h5::has_child(*file_, "command")) {
      throw Failure("this is a result, not a table; 'roughcut show' prints it");
    }
    matrix_.emplace(*file_, settings, layout_);
  });
}

void Hdf5Table::open_table() {
  if (h5::read_attribute<std::int64_t>(*file_, table_format::version_attribute) != table_format::version) {
    throw Failure("this table needs a newer roughcut");
  }
  const std::vector<std::string> names = read_texts(*file_, "names");
  const std::vector<std::string> types = read_texts(*file_, "types");
  if (names.size() != types.size()) throw Failure("/names and /types differ in length");
  std::array<hsize_t, 2> counts{};
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::size_t type =
        std::find(table_format::types.begin(), table_format::types.end(), types[column]) -
        table_format::types.begin();
    if (type == table_format::types.size())
      throw Failure(fmt::format("'{}' is no type", excerpt(types[column])));
    const bool is_category = type == table_format::category_type;
    layout_.columns.push_back({.name = names[column],
                               .declared = is_category ? Declared::categories : Declared::numbers,
                               .quantity = is_category ? Quantity::number : static_cast<Quantity>(type)});
    places_.push_back(counts[is_category]++);
  }
  numbers_ = open_uncached(*file_, "numbers");
  codes_ = open_uncached(*file_, "codes");
  if (h5::is_compressed(*numbers_) || h5::is_compressed(*codes_)) piece_rows_ = most_rows;
  const std::vector<hsize_t> shape = h5::shape_of(*numbers_);
  if (shape.size() != 2 || shape[0] != counts[0] ||
      h5::shape_of(*codes_) != std::vector{counts[1], shape[1]}) {
    throw Failure("the shapes of /numbers and /codes do not fit /types");
  }
  layout_.declared_rows = shape[1];
  layout_.has_names = true;
}

void Hdf5Table::require_written() const {
  guarded([&] {
    if (matrix_) return matrix_->require_written();
    if (!h5::is_written_in_full(*numbers_) || !h5::is_written_in_full(*codes_))
      throw Failure("parts of /numbers or /codes were never written");
  });
}

void Hdf5Table::read_column(std::size_t column, RawColumn& raw) const {
  const std::size_t rows = *layout_.declared_rows;
  const bool is_category = layout_.columns[column].declared == Declared::categories;
  std::vector<double> words;
  if (is_category) {
    const std::lock_guard lock(library_in_use());
    for (const std::string& level : read_texts(*file_, fmt::format("levels/{}", column + 1))) {
      words.push_back(word_cell(raw.dictionary.add(level, 0)));
    }
  }
  raw.reserve(raw.cells.size() + rows);
  std::vector<std::int32_t> codes;
  for (std::size_t first = 0; first < rows; first += piece_rows_) {
    const std::size_t count = std::min(piece_rows_, rows - first);
    const std::span<double> cells = raw.extend(count);
    codes.resize(is_category ? count : 0);
    {
      const std::lock_guard lock(library_in_use());
      const hid_t dataset = is_category ? *codes_ : *numbers_;
      // A thread-safe build prints its faults unless each thread says otherwise.
      H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
      const table_format::Slab slab(dataset, {places_[column], first}, {1, count});
      check(H5Dread(dataset, is_category ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE, slab.memory, slab.file,
                    H5P_DEFAULT, is_category ? static_cast<void*>(codes.data()) : cells.data()));
    }
    if (const auto row = is_category ? std::nullopt : h5::clean_cells(cells))
      throw h5::infinite_cell(first + *row, column);
    for (std::size_t row = 0; row < codes.size(); ++row) {
      if (codes[row] < -1 || codes[row] >= std::ssize(words)) {
        throw Failure(fmt::format("row {}, column {} has a code with no level", first + row + 1, column + 1));
      }
      cells[row] = codes[row] < 0 ? missing_cell : words[codes[row]];
    }
  }
}

void Hdf5Table::append_columns(std::size_t first, std::size_t step,
                               std::span<RawColumn* const> columns) const {
  if (layout_.declared_rows == 0) return;
  guarded([&] {
    in_parallel(columns.size(), *layout_.declared_rows * columns.size() > cells_worth_threads,
                [&](std::size_t i) {
                  if (columns[i] != nullptr) read_column(first + i * step, *columns[i]);
                });
  });
}

std::uint64_t Hdf5Table::slab_rows() const {
  std::uint64_t rows = 0;
  guarded([&] { rows = matrix_->slab_rows(); });
  return rows;
}

void Hdf5Table::read_rows(std::uint64_t first, std::size_t count, Block& block) const {
  guarded([&] { matrix_->read_rows(first, count, block); });
}

}  // namespace roughcut
