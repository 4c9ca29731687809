#include "fuzzy/hierarchy.hpp"

#include <bit>
#include <numeric>

#include "disjoint_sets.hpp"

namespace roughcut {

Hierarchy all_related(std::size_t rows, double floor) {
  Hierarchy hierarchy{rows, floor, std::vector<std::uint32_t>(rows), std::vector<double>(rows, 1)};
  std::iota(hierarchy.order.begin(), hierarchy.order.end(), 0U);
  hierarchy.links.back() = floor;
  return hierarchy;
}

Hierarchy close_line(const Line& line, const Relation& relation) {
  Hierarchy hierarchy = all_related(line.rows, relation.floor);
  hierarchy.order = line.ranking.order;
  for (std::size_t place = 0; place < line.steps.size(); ++place) {
    hierarchy.links[line.ranking.starts[place + 1] - 1] = relation.similarity(line.steps[place]);
  }
  return hierarchy;
}

Hierarchy close_forest(std::size_t rows, std::vector<Edge> edges, const Relation& relation) {
  // Kruskal's order: each edge strings two clusters' rows together, and is the weakest link so far.
  std::stable_sort(edges.begin(), edges.end(),
                   [](const Edge& a, const Edge& b) { return a.length < b.length; });
  Hierarchy hierarchy{rows, relation.floor, {}, {}};
  std::vector<std::uint32_t> heads(rows);
  std::iota(heads.begin(), heads.end(), 0U);
  std::vector<std::uint32_t> tails = heads;
  std::vector<std::uint32_t> next(rows);
  std::vector<double> link_after(rows, relation.floor);
  DisjointSets clusters(rows);
  for (const Edge& edge : edges) {
    const std::uint32_t left = clusters.find(edge.from);
    const std::uint32_t right = clusters.find(edge.to);
    next[tails[left]] = heads[right];
    link_after[tails[left]] = relation.similarity(edge.length);
    const std::uint32_t joined = clusters.join(left, right);
    heads[joined] = heads[left];
    tails[joined] = tails[right];
  }
  for (std::uint32_t root = 0; root < rows; ++root) {
    if (clusters.find(root) != root) continue;
    for (std::uint32_t row = heads[root], left = clusters.size(root); left > 0; --left, row = next[row]) {
      hierarchy.order.push_back(row);
      hierarchy.links.push_back(link_after[row]);
    }
  }
  return hierarchy;
}

Hierarchy listing_all_rows(Hierarchy hierarchy) {
  if (hierarchy.order.size() == hierarchy.rows) return hierarchy;
  std::vector<bool> listed(hierarchy.rows);
  for (const std::uint32_t row : hierarchy.order) listed[row] = true;
  for (std::uint32_t row = 0; row < hierarchy.rows; ++row) {
    if (!listed[row]) hierarchy.order.push_back(row);
  }
  hierarchy.links.resize(hierarchy.rows, hierarchy.floor);
  return hierarchy;
}

std::vector<double> closure_labels(Hierarchy hierarchy) {
  const auto [rows, floor, order, links] = listing_all_rows(std::move(hierarchy));
  std::vector<double> cells(rows);
  std::vector<double> steps;
  for (std::size_t i = 0; i < rows; ++i) {
    cells[order[i]] = static_cast<double>(steps.size());
    if (links[i] < 1 && i + 1 < rows) steps.push_back(links[i]);
  }
  cells.resize(2 * rows, 1);
  const std::size_t places = steps.size() + 1;
  for (std::size_t half = 1; half < places; half *= 2) {
    std::vector<double> to_middle(places, 1);
    for (std::size_t middle = half; middle < places; middle += 2 * half) {
      for (std::size_t p = middle; p > middle - half; --p)
        to_middle[p - 1] = std::min(to_middle[p], steps[p - 1]);
      for (std::size_t p = middle + 1; p < std::min(places, middle + half); ++p) {
        to_middle[p] = std::min(to_middle[p - 1], steps[p - 1]);
      }
    }
    for (std::size_t row = 0; row < rows; ++row)
      cells.push_back(to_middle[static_cast<std::size_t>(cells[row])]);
  }
  return cells;
}

}  // namespace roughcut
