#pragma once

#include "exact_sum.hpp"
#include "fuzzy/block_terms.hpp"
#include "fuzzy/grouping.hpp"

namespace roughcut {

/// The sum of the rows' terms when one triangle relates the rows of each cell, in linear time. The measure
/// must gather sums. `grouping` is by that axis and the cells' attributes, with each row's class as its key.
ExactSum sum_terms_on_line(const Scoring& scoring, const BlockMeasure& measure, const Grouping& grouping,
                           const Axis& axis);

}  // namespace roughcut
