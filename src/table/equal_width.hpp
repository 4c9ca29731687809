#pragma once

#include <vector>

namespace roughcut {

/// Ascending cuts from `least` to below `most`, rounded to a billionth of an interval or finer.
std::vector<double> equal_width_cuts(double least, double most, int bins);

}  // namespace roughcut
