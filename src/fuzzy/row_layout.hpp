#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fuzzy/block_kernel.hpp"
#include "fuzzy/gain_tally.hpp"
#include "fuzzy/scoring.hpp"

namespace roughcut {

struct Stretch {
  std::size_t first;
  std::size_t end;
};

/// Query rows that travel together: a stretch of the seeded order.
struct Panel {
  std::size_t first;
  std::size_t end;
  /// The rank that turns its totals into terms. A group too large for one panel keeps one owner.
  int owner;
};

/// Where each row lives and when it travels. Both depend on the data and the seed alone.
class RowLayout {
 public:
  RowLayout(const Scoring& scoring, int ranks);

  /// All rows in a seeded order that keeps groups together.
  const std::vector<std::uint32_t>& travel_order() const { return travel_order_; }
  /// Whether the row at this place of that order is the last of its group.
  bool ends_group(std::size_t place) const { return ends_group_[place]; }
  GroupSizes group_sizes() const;
  std::vector<Panel> panels(Stretch queries, std::size_t panel_rows) const;

  /// Rows are sorted by target and cut into tiles, which are dealt to the ranks in turn.
  std::uint32_t seat(std::uint32_t row) const { return seats_[row]; }
  int rank_of(std::uint32_t row) const { return static_cast<int>(seats_[row] / tile_rows % ranks_); }
  std::size_t local_place(std::uint32_t row) const {
    return seats_[row] / tile_rows / ranks_ * tile_rows + seats_[row] % tile_rows;
  }
  std::vector<std::uint32_t> residents(int rank) const;

  /// Splits planes of one cell a row into each rank's planes.
  template <class Real, class Cell>
  std::vector<std::vector<Real>> deal(const std::vector<Cell>& planes) const {
    const std::size_t rows = seated_.size();
    std::vector<std::vector<Real>> shares(ranks_);
    for (std::vector<Real>& share : shares)
      share.reserve((rows / ranks_ + tile_rows) * (planes.size() / rows));
    for (std::size_t plane = 0; plane < planes.size(); plane += rows) {
      for (std::size_t first = 0; first < rows; first += tile_rows) {
        std::vector<Real>& share = shares[first / tile_rows % ranks_];
        for (std::size_t seat = first; seat < std::min(rows, first + tile_rows); ++seat) {
          share.push_back(static_cast<Real>(planes[plane + seated_[seat]]));
        }
      }
    }
    return shares;
  }

 private:
  std::size_t ranks_;
  std::vector<std::uint32_t> travel_order_;
  std::vector<bool> ends_group_;
  std::vector<std::uint32_t> seated_;
  std::vector<std::uint32_t> seats_;
};

}  // namespace roughcut
