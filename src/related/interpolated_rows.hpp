#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "related/sketch.hpp"

/// Oversampling by SMOTE makes rows on the straight line between two near rows of one class.
namespace roughcut {

/// Some rows' values in a few numeric columns, each in steps of its own rounding.
using Points = std::vector<std::array<float, loo::line_columns>>;

/// How nearly a point lies on a line between two others.
struct LineFit {
  /// A root mean square over the columns.
  double distance = std::numeric_limits<double>::infinity();
  /// Whether rounding explains that distance, and chance does not.
  bool is_sure = false;
};

/// For each of the first points, the nearest line between two of its `near` ones.
std::vector<LineFit> nearest_lines(const Points& points, const std::vector<std::vector<std::uint32_t>>& near);

/// The distance up to which rows are interpolated, if some of these probes surely are and hardly any are a
/// little farther. Where columns just depend on each other, there are ever more rows at ever larger
/// distances.
std::optional<double> interpolation_slack(std::span<const LineFit> probes);

/// Of these rows of one class, those that do not lie between two others. `points` and `sketches` have all
/// rows. Rows meet in the blocks of several seeded cuts, so this costs O(rows × log rows).
std::vector<std::uint32_t> without_interpolated(std::vector<std::uint32_t> rows, const Points& points,
                                                const Sketches& sketches, double slack);

}  // namespace roughcut
