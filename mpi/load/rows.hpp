#pragma once

#include <cstdint>
#include <span>

#include "load/part.hpp"
#include "read/formats.hpp"
#include "read/memory.hpp"
#include "read/raw_column.hpp"
#include "text/console.hpp"

namespace roughcut {

/// Collective. Counts the lines of a text file without storing a cell, and refuses it as soon as it shows
/// that it cannot fit. For LIBSVM it also finds the columns, and adds those in this rank's rows to `listed`.
LibsvmSurvey survey_rows(const Comm& comm, Part& part, const MemoryBudget& budget,
                         ListedIndices* listed = nullptr);

/// Collective. Appends a file's rows to `own`, this rank's columns: every `ranks`th, starting at its rank,
/// null where dropped. They hold `rows_before` rows. Words are marked with their line plus `line_base`.
/// Beyond the columns, a rank holds a few chunks a thread.
void read_rows(const Comm& comm, Part& part, const MemoryBudget& budget, std::size_t rows_before,
               std::uint64_t line_base, std::span<RawColumn* const> own, Console& console);

}  // namespace roughcut
