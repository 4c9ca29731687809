#pragma once

#include <algorithm>
#include <cmath>

#include "table/cleaning.hpp"

namespace roughcut {

enum class Scale { range, sd, rank, gap };
enum class Kernel { triangle, gaussian, reciprocal, ball, equal };
enum class TNorm { min, product, lukasiewicz };
enum class Closure { none, attribute, subset };

/// Rows exactly one width apart are inside the ball, however the division rounds.
inline constexpr double ball_radius = 1 + 1e-9;

/// How a subset of attributes relates two rows (docs/methods.md).
struct Relation {
  Scale scale = Scale::rank;
  Kernel kernel = Kernel::triangle;
  double width = 0.5;
  double floor = 0.25;
  TNorm tnorm = TNorm::product;
  Closure closure = Closure::none;
  MissingRule missing = MissingRule::value;

  /// The similarity of two rows that are `t` widths apart.
  double similarity(double t) const {
    switch (kernel) {
      case Kernel::triangle:
        return std::max(floor, 1 - t);
      case Kernel::gaussian:
        return std::max(floor, std::exp(-t * t / 2));
      case Kernel::reciprocal:
        return t >= reach() ? floor : std::max(floor, 1 / std::max(1.0, t));
      case Kernel::ball:
        return t <= ball_radius ? 1 : floor;
      default:
        return t == 0 ? 1 : floor;
    }
  }

  /// A finite number of widths that is as good as infinitely far.
  double reach() const {
    return kernel == Kernel::reciprocal ? 0x1p100 : kernel == Kernel::gaussian ? 64 : 2;
  }
};

}  // namespace roughcut
