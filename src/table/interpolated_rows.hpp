#pragma once

#include <optional>
#include <span>
#include <vector>

#include "table/near_copies.hpp"

/// Oversampling by SMOTE makes rows on the straight line between two near rows of one class.
namespace roughcut {

/// Some rows' values in a few numeric columns, each in units of its own spread.
using Points = std::vector<std::array<float, loo::line_columns>>;

/// How nearly point `own` lies on the line between two of the points `near`: the least sine of the bend
/// there, or 1 if it is between none.
double least_bend(const Points& points, std::size_t own, std::span<const std::uint32_t> near);

/// The bend up to which rows are interpolated, if some of these probes' are below it and hardly any a little
/// above. Where columns just depend on each other, there are ever more rows at ever larger bends.
std::optional<double> interpolation_bend(std::span<const double> probes);

/// Of these rows of one class, those that do not lie between two others. `points` and `sketches` have all
/// rows. Rows meet in the blocks of several seeded cuts, so this costs O(rows × log rows).
std::vector<std::uint32_t> without_interpolated(std::vector<std::uint32_t> rows, const Points& points,
                                                const std::vector<Sketch>& sketches, double bend);

}  // namespace roughcut
