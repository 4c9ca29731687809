#pragma once

#include <cstddef>
#include <cstdint>

namespace roughcut {

/// For each of `count` rows, a multiple of 16:
///
///     term = log₂((size + prior) / (own + own_prior))
///
/// `own` is `second`, and `size` is `first`, plus `second` if that is `apart`. These are the block kernel's
/// fixed-point totals, and the priors are in their unit.
void loo_terms(const std::int64_t* first, const std::int64_t* second, bool apart, double prior,
               const double* own_priors, std::size_t count, double* terms);

}  // namespace roughcut
