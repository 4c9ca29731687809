#pragma once

#include "search/walk.hpp"

namespace roughcut {

/// The few pairs of unused attributes that look best on a sample of rows, within a fixed budget of work.
/// Notes in the selection how many were covered.
std::vector<Subset> screen_pairs(Walk& walk, const std::vector<double>& single_gains);

}  // namespace roughcut
