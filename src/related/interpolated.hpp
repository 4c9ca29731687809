#pragma once

#include "related/row_probe.hpp"
#include "table/problem.hpp"

namespace roughcut {

/// Collective. If the probes show that some classes were oversampled by interpolation, leaves out the rows
/// that were made so, with a note. They tie a whole class together, so no groups could keep them apart.
bool drop_interpolated_rows(const Comm& comm, const RowProbe& probe, const std::vector<Variety>& varieties,
                            Problem& problem);

}  // namespace roughcut
