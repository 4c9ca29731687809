#pragma once

#include <optional>

#include "related/sketch.hpp"

/// Near copies are rows far closer to each other than to any other row.
namespace roughcut {

/// Some rows, and each one's nearest.
struct Probes {
  std::vector<std::uint32_t> rows;
  std::vector<std::vector<Neighbour>> nearest;
};

/// The distance, up to `widest`, within which rows are copies, if this `share` of the probes has rows that
/// near and hardly any of those has a row a little farther. A list that ends before that clear stretch does
/// counts against it. Distances below `finest` cannot be told apart.
std::optional<int> copy_radius(const Probes& probes, double finest, int widest, double share);

/// Whether most of the probes that have copies also have a row that differs in just one column. Their copies
/// are then only the commonest combinations of a few values.
bool are_crowded(const Sketches& sketches, const Probes& probes, int radius);

/// Those of the sketches' `columns` in which near rows are clearly nearer than in the rest, or all of them.
/// Copies that were measured along with columns of their own show so.
std::vector<std::size_t> closest_columns(const Sketches& sketches, const Probes& probes,
                                         std::vector<std::size_t> columns);

/// Numbers the sets of rows that reach each other by steps within the radius. Rows meet in the blocks of
/// several seeded cuts, so this costs O(rows × log rows).
std::vector<std::int32_t> join_near_copies(const Sketches& sketches, int radius);

}  // namespace roughcut
