#pragma once

#include <span>

#include "fuzzy/block_kernel.hpp"

namespace roughcut {

/// For each query row i of `strip`, over the local rows j of other components:
///
///     distance(i) = min_j Σ_a weight(a) × |x(i, a) − x(j, a)|,   place(i) = the earliest such j
///
/// With no such row the distance is infinite.
void find_nearest_outside(std::span<const Operand<double>> attributes, const Operand<double>& components,
                          std::size_t local_rows, const double* strip, double* distance, double* place);

}  // namespace roughcut
