#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fuzzy/line.hpp"

namespace roughcut {

/// A max-min transitive relation without its matrix: the rows in an order such that any two are related
/// by the weakest link between them.
struct Hierarchy {
  std::size_t rows = 0;
  /// No two rows are related by less.
  double floor = 0;
  /// May leave out rows that are related to every other by just the floor.
  std::vector<std::uint32_t> order;
  /// links[i] joins order[i] to order[i + 1]; the last one is the floor.
  std::vector<double> links;
};

/// The relation of the empty subset.
Hierarchy all_related(std::size_t rows, double floor);

/// The closure of one attribute: two rows are as similar as across the widest step between them.
Hierarchy close_line(const Line& line, const Relation& relation);

struct Edge {
  std::uint32_t from;
  std::uint32_t to;
  double length;
};

/// The closure of a distance, from its minimum spanning forest.
Hierarchy close_forest(std::size_t rows, std::vector<Edge> edges, const Relation& relation);

/// The minimum of two relations, in O(n log n).
Hierarchy meet(const Hierarchy& a, const Hierarchy& b);

/// The same relation, with every row in `order`.
Hierarchy listing_all_rows(Hierarchy hierarchy);

/// Planes of a cell a row, from which two rows alone give their similarity, as blocks need. Plane 0 is the
/// row's place p among rows that differ. Plane k > 1 is its similarity to the middle of its aligned span of
/// 2^(k−1) places, and plane 1 is 1. Rows meet at the smaller of their cells in plane k = 1 + the bit width
/// of p XOR p'.
std::vector<double> closure_labels(Hierarchy hierarchy);

}  // namespace roughcut
