#include "fuzzy/row_layout.hpp"

#include <algorithm>
#include <numeric>

#include "random.hpp"
#include "table/ranking.hpp"

namespace roughcut {

RowLayout::RowLayout(const Scoring& scoring, int ranks) : ranks_(ranks) {
  const std::size_t rows = scoring.rows();
  const std::vector<std::int32_t>& groups = scoring.groups;
  const std::vector<std::uint32_t> turns = Random(scoring.seed).permutation(rows);
  std::vector<double> keys(rows);
  for (std::size_t row = 0; row < rows; ++row) keys[row] = turns[groups[row]];
  travel_order_ = rank_values(keys).order;
  for (std::size_t place = 0; place < rows; ++place) {
    ends_group_.push_back(place + 1 == rows ||
                          groups[travel_order_[place]] != groups[travel_order_[place + 1]]);
  }

  const Target& target = scoring.target;
  keys.assign(target.classes.begin(), target.classes.end());
  seated_ = rank_values(target.type == TargetType::continuous ? target.ranks : keys).order;
  seats_.resize(rows);
  for (std::uint32_t seat = 0; seat < rows; ++seat) seats_[seated_[seat]] = seat;
}

GroupSizes RowLayout::group_sizes() const {
  GroupSizes sizes;
  for (std::size_t place = 0, first = 0; place < ends_group_.size(); ++place) {
    if (!ends_group_[place]) continue;
    sizes.add(place + 1 - first);
    first = place + 1;
  }
  return sizes;
}

std::vector<Panel> RowLayout::panels(Stretch queries, std::size_t panel_rows) const {
  std::vector<Panel> all;
  for (std::size_t first = queries.first, owner = 0; first < queries.end;) {
    const std::size_t limit = std::min(queries.end, first + panel_rows);
    std::size_t end = limit;
    while (end > first && end < queries.end && !ends_group_[end - 1]) --end;
    if (end == first) end = limit;
    all.push_back({first, end, static_cast<int>(owner % ranks_)});
    if (ends_group_[end - 1]) ++owner;
    first = end;
  }
  return all;
}

std::vector<std::uint32_t> RowLayout::residents(int rank) const {
  std::vector<std::uint32_t> rows;
  for (std::size_t seat = 0; seat < seated_.size(); ++seat) {
    if (seat / tile_rows % ranks_ == static_cast<std::size_t>(rank)) rows.push_back(seated_[seat]);
  }
  return rows;
}

}  // namespace roughcut
