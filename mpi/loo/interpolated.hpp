#pragma once

#include "loo/row_probe.hpp"
#include "problem.hpp"

namespace roughcut {

/// Collective. If the probes show that some classes were oversampled by interpolation, leaves out the rows
/// that were made so, with a note. They tie a whole class together, so no groups could keep them apart.
bool drop_interpolated_rows(const World& world, const RowProbe& probe, Problem& problem);

}  // namespace roughcut
