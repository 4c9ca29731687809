#include "python/cells.hpp"

#include <array>
#include <cstring>

#include "parallel/threads.hpp"
#include "table/sparse.hpp"
#include "text/words.hpp"

namespace roughcut::python {
namespace {

namespace py = pybind11;

py::buffer_info matrix_of(const py::buffer& array, std::size_t rows) {
  py::buffer_info buffer = array.request();
  if (buffer.ndim != 2 || static_cast<std::size_t>(buffer.shape[0]) != rows)
    throw py::value_error("the columns differ in length");
  return buffer;
}

template <class T>
std::span<const T> list_of(const py::buffer_info& buffer) {
  if (buffer.ndim != 1 || buffer.itemsize != sizeof(T) || (buffer.size > 1 && buffer.strides[0] != sizeof(T)))
    throw py::type_error("a contiguous list of 8-byte numbers is needed");
  return {static_cast<const T*>(buffer.ptr), static_cast<std::size_t>(buffer.size)};
}

/// Infinity is a word, as it is in a file, and so gets the same question.
double number_cell(double number, std::size_t row, Dictionary& words) {
  if (std::isinf(number)) return word_cell(words.add(std::to_string(number), row));
  return is_missing(number) ? missing_cell : number;
}

double word_of(py::handle object, std::size_t row, Dictionary& words) {
  const py::str text(object);
  const std::string_view word = trim(text.cast<std::string_view>());
  return word.empty() ? missing_cell : word_cell(words.add(word, row));
}

double cell_of(py::handle object, std::size_t row, Dictionary& words) {
  if (object.is_none()) return missing_cell;
  const bool is_number = PyFloat_Check(object.ptr()) || PyLong_CheckExact(object.ptr());
  return is_number ? number_cell(object.cast<double>(), row, words) : word_of(object, row, words);
}

template <class Number>
void copy_numbers(const char* first, py::ssize_t stride, std::size_t count, RawColumn& raw) {
  const std::span<double> cells = raw.extend(count);
  int odd = 0;
  for (double& cell : cells) {
    Number number;
    std::memcpy(&number, std::exchange(first, first + stride), sizeof number);
    cell = static_cast<double>(number);
    // Any other NaN might be taken for a word.
    const bool is_usual_gap =
        std::bit_cast<std::uint64_t>(cell) == std::bit_cast<std::uint64_t>(missing_cell);
    odd |= static_cast<int>(!std::isfinite(cell)) & static_cast<int>(!is_usual_gap);
  }
  std::size_t row = raw.cells.size() - count;
  for (std::size_t i = 0; odd != 0 && i < count; ++i) cells[i] = number_cell(cells[i], ++row, raw.dictionary);
}

}  // namespace

Cells::Cells(const py::list& parts, std::size_t rows) : rows_(rows) {
  for (const py::handle item : parts) {
    const auto part = item.cast<py::tuple>();
    const auto kind = part[0].cast<std::string>();
    if (kind == "numbers" || kind == "dates") {
      add_numbers(part[1], kind == "dates" ? Quantity::date : Quantity::number);
    } else if (kind == "objects") {
      add_objects(part[1]);
    } else if (kind == "sparse") {
      add_sparse(part[1], part[2], part[3]);
    } else {
      add_coded(part[1], part[2], kind == "categories" ? Declared::categories : Declared::nothing);
    }
  }
}

void Cells::add_numbers(const py::buffer& array, Quantity quantity) {
  const py::buffer_info& cells = buffers_.emplace_back(matrix_of(array, rows_));
  const char format = cells.format == "q" ? 'l' : cells.format.at(0);
  if (cells.format.size() != 1 || std::strchr("dfl", format) == nullptr)
    throw py::type_error("numbers must be float64, float32 or int64");
  for (py::ssize_t column = 0; column < cells.shape[1]; ++column) {
    numbers_.push_back({columns_.size(), static_cast<const char*>(cells.ptr) + column * cells.strides[1],
                        cells.strides[0], format});
    columns_.push_back({Declared::numbers, quantity});
  }
}

void Cells::add_objects(const py::buffer& array) {
  const py::buffer_info objects = matrix_of(array, rows_);
  if (objects.format != "O") throw py::type_error("an array of objects is needed");
  for (py::ssize_t column = 0; column < objects.shape[1]; ++column) {
    RawColumn& raw = columns_.emplace_back().raw;
    raw.reserve(rows_);
    // Equal texts are mostly one object, so an address spares a look at the letters.
    std::array<std::pair<PyObject*, double>, 1024> met{};
    const char* next = static_cast<const char*>(objects.ptr) + column * objects.strides[1];
    std::size_t row = 0;
    for (double& cell : raw.extend(rows_)) {
      PyObject* object = *reinterpret_cast<PyObject* const*>(std::exchange(next, next + objects.strides[0]));
      auto& [known, its_cell] = met[mix_bits(reinterpret_cast<std::uintptr_t>(object)) % met.size()];
      ++row;
      if (std::exchange(known, object) != object) its_cell = cell_of(object, row, raw.dictionary);
      cell = its_cell;
    }
  }
}

void Cells::add_coded(const py::buffer& codes, const py::list& levels, Declared declared) {
  const py::buffer_info buffer = codes.request();
  RawColumn& raw = columns_.emplace_back(ArrayColumn{declared}).raw;
  // For each code plus 1, so that a gap's −1 comes first.
  std::vector<std::optional<double>> cells(1 + levels.size());
  cells[0] = missing_cell;
  raw.reserve(rows_);
  for (const std::int64_t code : list_of<std::int64_t>(buffer)) {
    std::optional<double>& cell = cells.at(code + 1);
    if (!cell) cell = word_of(levels[code], raw.cells.size() + 1, raw.dictionary);
    raw.cells.push_back(*cell);
  }
  if (raw.cells.size() != rows_) throw py::value_error("the columns differ in length");
}

void Cells::add_sparse(const py::buffer& values, const py::buffer& rows, const py::buffer& starts) {
  const std::array buffers{values.request(), rows.request(), starts.request()};
  const auto all_values = list_of<double>(buffers[0]);
  const auto all_rows = list_of<std::int64_t>(buffers[1]);
  const auto all_starts = list_of<std::int64_t>(buffers[2]);
  for (std::size_t column = 0; column + 1 < all_starts.size(); ++column) {
    ArrayColumn& array = columns_.emplace_back(ArrayColumn{Declared::numbers});
    for (std::int64_t i = all_starts[column]; i < all_starts[column + 1]; ++i) {
      array.sparse.listed.push_back(all_rows[i]);
      array.raw.cells.push_back(number_cell(all_values[i], all_rows[i] + 1, array.raw.dictionary));
    }
    fill_unlisted(array.raw.cells, array.sparse, rows_, 0);
  }
}

std::vector<ArrayColumn> Cells::take() {
  // A few columns and rows at a time, so that an array that is stored row by row is read just once.
  constexpr std::size_t columns_together = 8;
  constexpr std::size_t rows_together = 2048;
  const std::size_t groups = (numbers_.size() + columns_together - 1) / columns_together;
  in_parallel(groups, rows_ * numbers_.size() > cells_worth_threads, [&](std::size_t group) {
    const auto rest = std::span(numbers_).subspan(group * columns_together);
    for (std::size_t first = 0; first < rows_; first += rows_together) {
      for (const Numbers& from : rest.first(std::min(columns_together, rest.size()))) {
        RawColumn& raw = columns_[from.place].raw;
        raw.reserve(rows_);
        const auto copy = from.format == 'd'   ? copy_numbers<double>
                          : from.format == 'f' ? copy_numbers<float>
                                               : copy_numbers<std::int64_t>;
        copy(from.first + static_cast<py::ssize_t>(first) * from.stride, from.stride,
             std::min(rows_together, rows_ - first), raw);
      }
    }
  });
  return std::move(columns_);
}

}  // namespace roughcut::python
