#pragma once

#include <functional>
#include <span>
#include <vector>

namespace roughcut {

/// Returns a function's value at a point, and sets its gradient there.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// Moves `point` towards a minimum by L-BFGS (Liu and Nocedal, 1989), until no slope exceeds `tolerance`, or
/// for at most so many steps.
void minimise(const Objective& objective, std::vector<double>& point, int most_steps, double tolerance);

}  // namespace roughcut
