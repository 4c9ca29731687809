#pragma once

#include <optional>
#include <vector>

#include "fuzzy/block_kernel.hpp"
#include "fuzzy/scoring.hpp"

namespace roughcut {

/// A whole attribute as the block kernel reads it.
struct Encoding {
  Shape shape = Shape::triangle;
  /// Plane after plane, a cell for each row. Empty for an attribute that is not needed.
  std::vector<double> cells;
  /// The position of two thirds of the rows or more, if there is one.
  std::optional<double> usual = {};
};

/// Under Closure::subset this gives positions whose differences are the distances to sum.
Encoding encode(Column column, const Relation& relation);

/// Whether float32 keeps scores within the tolerance of 1e-6, as far as the settings and this attribute
/// decide it.
bool fits_float(const Scoring& scoring);
bool fits_float(const Encoding& encoding);

}  // namespace roughcut
