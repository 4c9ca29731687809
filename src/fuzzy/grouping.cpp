#include "fuzzy/grouping.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "table/ranking.hpp"

namespace roughcut {
namespace {

constexpr std::size_t leaf_points = 16;

/// `points` has one row of each, whose key is free.
void split_in_halves(std::span<GroupedRow> points, std::span<const Axis* const> axes) {
  if (points.size() <= leaf_points) return;
  // By the spread of a few, since the extremes of a skewed attribute say little of where the points are.
  const std::size_t stride = points.size() / leaf_points;
  const Axis* widest = axes.front();
  double most = 0;
  for (const Axis* axis : axes) {
    double spread = 0;
    for (std::size_t i = 0; i < points.size() / 2; i += stride)
      spread +=
          std::min(1.0, std::abs(axis->at(points[i].row) - axis->at(points[i + points.size() / 2].row)));
    if (spread > most) std::tie(most, widest) = std::pair(spread, axis);
  }
  for (GroupedRow& point : points) point.key = widest->codes[point.row];
  const auto middle = points.begin() + static_cast<std::ptrdiff_t>(points.size() / 2);
  std::nth_element(points.begin(), middle, points.end(),
                   [](const GroupedRow& a, const GroupedRow& b) { return a.key < b.key; });
  split_in_halves({points.begin(), middle}, axes);
  split_in_halves({middle, points.end()}, axes);
}

}  // namespace

Axis Axis::of(std::span<const double> cells) {
  Ranking ranking = rank_values(cells);
  return {
      ranking.spread(cells.size(), 0U, [](std::size_t place) { return static_cast<std::uint32_t>(place); }),
      std::move(ranking.distinct)};
}

bool Axis::is_discrete() const {
  return std::adjacent_find(positions.begin(), positions.end(),
                            [](double a, double b) { return b - a < 1; }) == positions.end();
}

Grouping as_one_point(std::size_t rows) {
  Grouping grouping(rows);
  for (std::uint32_t row = 0; row < rows; ++row) grouping[row].row = row;
  return grouping;
}

void refine(Grouping& grouping, const Axis& axis) {
  const bool discrete = axis.is_discrete();
  const GroupedRow last = grouping.back();
  if (!discrete && last.point + 1 == grouping.size()) return;
  for (GroupedRow& one : grouping) one.key = axis.codes[one.row];
  sort_by(grouping, axis.positions.size(), [](const GroupedRow& one) { return one.key; });
  sort_by(grouping, 1 + (discrete ? last.cell : last.point),
          [&](const GroupedRow& one) { return discrete ? one.cell : one.point; });
  GroupedRow before = grouping.front();
  std::uint32_t cell = 0;
  std::uint32_t point = 0;
  for (GroupedRow& one : grouping) {
    const bool new_value = one.key != before.key;
    cell += static_cast<std::uint32_t>(one.cell != before.cell || (discrete && new_value));
    point += static_cast<std::uint32_t>(one.point != before.point || new_value);
    before = one;
    one.cell = cell;
    one.point = point;
  }
}

void bring_neighbours_together(Grouping& grouping, std::span<const Axis* const> axes) {
  // Along one axis they are in order already.
  if (axes.size() < 2) return;
  Grouping points;
  std::unique_copy(grouping.begin(), grouping.end(), std::back_inserter(points),
                   [](const GroupedRow& a, const GroupedRow& b) { return a.point == b.point; });
  for (auto first = points.begin(), end = first; first != points.end(); first = end) {
    end = std::find_if(first, points.end(), [&](const GroupedRow& one) { return one.cell != first->cell; });
    split_in_halves({first, end}, axes);
  }
  std::vector<std::uint32_t> places(points.size());
  for (std::uint32_t place = 0; place < points.size(); ++place) places[points[place].point] = place;
  for (GroupedRow& one : grouping) one.point = places[one.point];
  sort_by(grouping, points.size(), [](const GroupedRow& one) { return one.point; });
}

}  // namespace roughcut
