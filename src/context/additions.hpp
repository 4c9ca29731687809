#pragma once

#include "api/update.hpp"

namespace roughcut::formal {

/// Collective. Scales the config's new columns into the table. They must line up with it: in their number of
/// rows, and in the rows' names and classes if they come with those.
void add_attributes(const Comm& comm, const UpdateConfig& config, ScaledTable& table);

/// Collective. Scales the config's new rows into the table, matching columns by name.
void add_rows(const Comm& comm, const UpdateConfig& config, ScaledTable& table);

}  // namespace roughcut::formal
