#include "fuzzy/grouping.hpp"

#include <algorithm>

#include "table/ranking.hpp"

namespace roughcut {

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

}  // namespace roughcut
