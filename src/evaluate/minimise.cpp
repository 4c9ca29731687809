#include "evaluate/minimise.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

namespace roughcut {
namespace {

using Vector = std::vector<double>;

constexpr std::size_t steps_remembered = 10;
constexpr int most_halvings = 20;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// a + factor × b
Vector plus(Vector a, double factor, const Vector& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

/// A step that was taken, how it changed the gradient, and the product of the two.
struct Step {
  Vector move;
  Vector change;
  double curvature;
};

/// The gradient times the inverse Hessian that these steps imply.
Vector newton_direction(Vector direction, const std::deque<Step>& steps) {
  Vector factors(steps.size());
  for (std::size_t i = steps.size(); i-- > 0;) {
    factors[i] = dot(steps[i].move, direction) / steps[i].curvature;
    direction = plus(std::move(direction), -factors[i], steps[i].change);
  }
  const double scale = steps.empty() ? 1 / std::sqrt(dot(direction, direction))
                                     : steps.back().curvature / dot(steps.back().change, steps.back().change);
  for (double& part : direction) part *= scale;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double factor = factors[i] - dot(steps[i].change, direction) / steps[i].curvature;
    direction = plus(std::move(direction), factor, steps[i].move);
  }
  return direction;
}

}  // namespace

void minimise(const Objective& objective, Vector& point, int most_steps, double tolerance) {
  Vector gradient(point.size());
  double value = objective(point, gradient);
  std::deque<Step> steps;
  const auto is_steep = [&](double slope) { return std::abs(slope) > tolerance; };
  for (int taken = 0; taken < most_steps && std::any_of(gradient.begin(), gradient.end(), is_steep);
       ++taken) {
    const Vector direction = newton_direction(gradient, steps);
    Vector next;
    Vector next_gradient(point.size());
    // The step is halved until it gains a fair part of what the slope promises.
    for (int halvings = 0;; ++halvings) {
      if (halvings > most_halvings) return;
      const double length = std::ldexp(1.0, -halvings);
      next = plus(point, -length, direction);
      const double next_value = objective(next, next_gradient);
      if (!(next_value < value - 1e-4 * length * dot(gradient, direction))) continue;
      value = next_value;
      break;
    }
    Step step{plus(next, -1, point), plus(next_gradient, -1, gradient), 0};
    step.curvature = dot(step.move, step.change);
    if (step.curvature > 0) steps.push_back(std::move(step));
    if (steps.size() > steps_remembered) steps.pop_front();
    point = std::move(next);
    gradient = std::move(next_gradient);
  }
}

}  // namespace roughcut
