#pragma once

#include <span>

#include "fuzzy/block_kernel.hpp"

namespace roughcut {

/// For each lane of `strip`, the resident of another component that is nearest by the weighted sum of the
/// attributes' distances: its `distance`, and its `place` among the residents. The earliest wins a tie.
/// With no such resident the distance is infinite.
void find_nearest_outside(std::span<const Operand<double>> attributes, const Operand<double>& components,
                          std::size_t residents, const double* strip, double* distance, double* place);

}  // namespace roughcut
