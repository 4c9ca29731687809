#pragma once

#include <vector>

#include "fuzzy/relation.hpp"
#include "table/ranking.hpp"

namespace roughcut {

/// An attribute's distinct values set out on a line, after filling and scaling. Categories lie infinitely far
/// apart, and so does a gap that counts as a value. Under MissingRule::any, gaps are not on the line.
struct Line {
  std::size_t rows = 0;
  Ranking ranking;
  /// From each distinct value to the next, in kernel widths.
  std::vector<double> steps;

  /// Whether unequal values are all infinitely far apart.
  bool is_discrete() const;
  /// Each row's place in widths, or NaN if it is not on the line. Steps are cut to `reach` and the median is
  /// at 0, which changes no similarity and keeps the digits of timestamps and of values beside outliers.
  std::vector<double> positions(double reach) const;
};

Line make_line(Column column, const Relation& relation);

}  // namespace roughcut
