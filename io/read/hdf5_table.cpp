#include "read/hdf5_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "hdf5/values.hpp"
#include "read/in_parallel.hpp"
#include "read/limits.hpp"
#include "read/table_format.hpp"
#include "read/unicode.hpp"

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

/// Cells must lie in this file, not in others that it names.
Handle open_cells(hid_t file, const std::string& name) {
  Handle dataset = h5::open(file, name);
  if (H5Iget_type(dataset) != H5I_DATASET || !holds_numbers(dataset)) {
    throw Failure(fmt::format("'{}' is no dataset of numbers", name));
  }
  const Handle creation(H5Dget_create_plist(dataset));
  if (check(H5Pget_external_count(creation)) > 0 || H5Pget_layout(creation) == H5D_VIRTUAL) {
    throw Failure(fmt::format("'{}' keeps its cells in other files", name));
  }
  return dataset;
}

bool is_compressed(hid_t dataset) {
  return check(H5Pget_nfilters(Handle(H5Dget_create_plist(dataset)))) > 0;
}

/// Without its cache of chunks, the library reads straight into the caller's memory.
Handle open_uncached(hid_t file, const std::string& name) {
  open_cells(file, name);
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  check(H5Pset_chunk_cache(access, 0, 0, 1));
  return Handle(H5Dopen2(file, name.c_str(), access));
}

std::vector<std::string> datasets_of_rank(hid_t file, std::size_t rank) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* list) -> herr_t {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  check(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, collect, &names));
  std::erase_if(names, [&](const std::string& name) {
    const Handle object = h5::open(file, name);
    return H5Iget_type(object) != H5I_DATASET || shape_of(object).size() != rank || !holds_numbers(object);
  });
  return names;
}

std::vector<std::string> read_texts(hid_t file, const std::string& name) {
  std::vector<std::string> texts = h5::read_list<std::string>(h5::open(file, name));
  for (const std::string& text : texts) require_utf8(text, 0);
  return texts;
}

/// Makes every NaN the plain gap, so that none passes for a word. Returns the place of an infinity, if any.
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
    if (h5::has_attribute(*file_, table_format::version_attribute)) return open_table();
    if (h5::has_attribute(*file_, "format_version") && h5::has_child(*file_, "command")) {
      throw Failure("this is a result, not a table; 'roughcut show' prints it");
    }
    open_matrix(settings);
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
  if (is_compressed(*numbers_) || is_compressed(*codes_)) piece_rows_ = most_rows;
  const std::vector<hsize_t> shape = shape_of(*numbers_);
  if (shape.size() != 2 || shape[0] != counts[0] || shape_of(*codes_) != std::vector{counts[1], shape[1]}) {
    throw Failure("the shapes of /numbers and /codes do not fit /types");
  }
  layout_.declared_rows = shape[1];
  layout_.has_names = true;
}

void Hdf5Table::open_matrix(const ReadSettings& settings) {
  const std::size_t rank = settings.one_column ? 1 : 2;
  const std::vector<std::string> names =
      settings.dataset.empty() ? datasets_of_rank(*file_, rank) : std::vector{settings.dataset};
  if (names.empty()) throw Failure(fmt::format("it has no {}-D dataset of numbers", rank));
  if (names.size() > 1) {
    throw Failure(fmt::format("it has several {}-D datasets ({}){}", rank,
                              excerpt(fmt::to_string(fmt::join(names, ", "))),
                              settings.one_column ? "" : "; name one with --dataset"));
  }
  matrix_ = open_cells(*file_, names[0]);
  std::vector<hsize_t> shape = shape_of(*matrix_);
  if (shape.size() != rank) throw Failure(fmt::format("'{}' is not {}-D", names[0], rank));
  shape.resize(2, 1);
  if (shape[1] > most_columns)
    throw Failure(fmt::format("there are more than the limit of {} columns", most_columns));
  if (shape[0] > 0 && shape[1] > 0 && H5Dget_storage_size(*matrix_) == 0) {
    throw Failure(
        fmt::format("'{}' claims {} by {} cells, but none was ever written", names[0], shape[0], shape[1]));
  }
  layout_.declared_rows = shape[0];
  layout_.columns.resize(shape[1], {"", Declared::numbers});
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
    if (const auto row = is_category ? std::nullopt : clean_cells(cells))
      throw infinite_cell(first + *row, column);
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
  // Whole chunks, so that none is decompressed twice.
  std::array<hsize_t, 2> chunk{1, 1};
  guarded([&] {
    if (is_compressed(*matrix_)) check(H5Pget_chunk(Handle(H5Dget_create_plist(*matrix_)), 2, chunk.data()));
  });
  const std::uint64_t wanted = std::max<std::uint64_t>((std::uint64_t{1} << 18) / layout_.columns.size(), 4);
  return (wanted + chunk[0] - 1) / chunk[0] * chunk[0];
}

void Hdf5Table::read_rows(std::uint64_t first, std::size_t count, Block& block) const {
  const std::size_t columns = layout_.columns.size();
  block.rows = count;
  block.cells.resize(count * columns);
  if (count == 0) return;
  guarded([&] {
    const table_format::Slab slab(*matrix_, {first, 0}, {count, columns});
    check(H5Dread(*matrix_, H5T_NATIVE_DOUBLE, slab.memory, slab.file, H5P_DEFAULT, block.cells.data()));
    if (const auto place = clean_cells(block.cells))
      throw infinite_cell(first + *place / columns, *place % columns);
  });
}

}  // namespace roughcut
