#pragma once

#include <cstdint>
#include <span>

#include "load/part.hpp"
#include "read/raw_column.hpp"

namespace roughcut {

/// Collective. Parses a text file and appends its rows to `own`, this rank's columns: every `ranks`th,
/// starting at its rank, null where dropped. Words are marked with their line plus `line_base`.
/// Beyond the columns, a rank holds a few chunks a thread.
void read_text_rows(const World& world, Part& part, std::uint64_t line_base, std::span<RawColumn* const> own);

}  // namespace roughcut
