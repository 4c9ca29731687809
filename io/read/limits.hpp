#pragma once

#include <cstddef>

#include "read/fault.hpp"
#include "table/memory_budget.hpp"

/// The limits that docs/input.md states.
namespace roughcut {

inline constexpr std::size_t most_cell_bytes = std::size_t{1} << 20;
inline constexpr std::size_t most_record_bytes = std::size_t{64} << 20;

inline void require_cell_size(std::string_view cell, std::uint64_t line) {
  if (cell.size() > most_cell_bytes) {
    throw LineFault(line, "a cell is longer than the limit of {} MiB", most_cell_bytes >> 20);
  }
}

inline void require_record_size(std::size_t bytes, std::uint64_t line) {
  if (bytes > most_record_bytes) {
    throw LineFault(line, "a row is longer than the limit of {} MiB", most_record_bytes >> 20);
  }
}

inline void require_column_count(std::size_t columns, std::uint64_t line) {
  if (columns > most_columns)
    throw LineFault(line, "there are more than the limit of {} columns", most_columns);
}

}  // namespace roughcut
