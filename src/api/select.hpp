#pragma once

#include "api/config.hpp"
#include "api/result.hpp"
#include "parallel/run.hpp"
#include "table/table.hpp"

namespace roughcut {

/// Collective. Finds the few columns that explain the target, by the config's method. The result has the same
/// bits on any number of ranks and threads. Throws an Error, on all ranks alike, for a config or a table that
/// it cannot take. Move the table in to spare a copy.
Result select(const Run& run, Table table, const Config& config);

/// Throws what `select` would for the config alone, so that no time need go on reading first.
void check_selecting(const Config& config);

/// Whether the method works on sparse columns as they are. The others first make them dense.
bool takes_sparse_columns(const Config& config);

/// Whether the method tells its Monitor the `plan` of the whole run.
bool plans_its_progress(const Config& config);

}  // namespace roughcut
