#pragma once

#include <cstdint>
#include <string_view>

namespace roughcut {

inline constexpr std::size_t most_columns = 2'000'000;
inline constexpr std::size_t most_rows = 2'000'000'000;

/// What a rank may use for a table.
struct MemoryBudget {
  std::uint64_t bytes;
  std::size_t ranks;
  std::size_t cell_bytes = sizeof(double);

  /// Throws an Error if a table of at least this size, dealt out by columns, is past a limit or cannot fit.
  void require(std::string_view file, std::uint64_t rows, std::uint64_t columns,
               std::uint64_t text_bytes = 0) const;
};

}  // namespace roughcut
