#pragma once

#include <cstddef>

/// The limits that docs/input.md states.
namespace roughcut {

inline constexpr std::size_t most_columns = 2'000'000;
inline constexpr std::size_t most_rows = 2'000'000'000;
inline constexpr std::size_t most_cell_bytes = std::size_t{1} << 20;
inline constexpr std::size_t most_record_bytes = std::size_t{64} << 20;

}  // namespace roughcut
