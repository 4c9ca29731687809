#include "table/memory_budget.hpp"

#include "error.hpp"
#include "text/words.hpp"

namespace roughcut {

void MemoryBudget::require(std::string_view file, std::uint64_t rows, std::uint64_t columns,
                           std::uint64_t text_bytes) const {
  if (rows > most_rows || columns > most_columns) {
    throw Error(ExitCode::bad_data, "{}: {} by {} is past the limit of {} rows and {} columns", file,
                counted(rows, "row"), counted(columns, "column"), most_rows, most_columns);
  }
  const std::uint64_t needed = rows * ((columns + ranks - 1) / ranks) * cell_bytes + text_bytes;
  if (needed <= bytes) return;
  throw Error(
      ExitCode::bad_data,
      "{}: the table does not fit in memory: {} by {} take at least {} MB a rank, and a rank has {} MB; "
      "use more nodes, or set --memory",
      file, counted(rows, "row"), counted(columns, "column"), (needed + 999'999) / 1'000'000,
      bytes / 1'000'000);
}

}  // namespace roughcut
