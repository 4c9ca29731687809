#pragma once

#include <pybind11/pybind11.h>

#include <vector>

#include "read/arrays.hpp"

namespace roughcut::python {

/// Takes the cells of Python's arrays, through the buffer protocol. roughcut/_columns.py says what it is
/// given.
class Cells {
 public:
  /// Needs the GIL, as does the destructor.
  Cells(const pybind11::list& parts, std::size_t rows);

  /// Needs no GIL. Numbers, which are most of a table, are copied only now.
  std::vector<ArrayColumn> take();

 private:
  /// A column of an array of numbers.
  struct Numbers {
    std::size_t place;
    const char* first;
    pybind11::ssize_t stride;
    char format;
  };

  void add_numbers(const pybind11::buffer& array, Quantity quantity);
  void add_objects(const pybind11::buffer& array);
  void add_coded(const pybind11::buffer& codes, const pybind11::list& levels, Declared declared);
  void add_sparse(const pybind11::buffer& values, const pybind11::buffer& rows,
                  const pybind11::buffer& starts);

  std::size_t rows_;
  std::vector<ArrayColumn> columns_;
  std::vector<pybind11::buffer_info> buffers_;
  std::vector<Numbers> numbers_;
};

}  // namespace roughcut::python
