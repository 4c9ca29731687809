#pragma once

#include <arrow/type_fwd.h>

#include "read/file_layout.hpp"
#include "read/raw_column.hpp"

namespace roughcut {

/// What a column of this type holds. It has no name yet.
ColumnLayout layout_of(const arrow::DataType& type);

/// Appends an array of any type but a nested one. Its first cell is at `first_line`. Throws
/// std::runtime_error.
void append_cells(const arrow::Array& array, std::uint64_t first_line, RawColumn& raw);

}  // namespace roughcut
