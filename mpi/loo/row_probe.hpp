#pragma once

#include "loo/binned_table.hpp"
#include "random.hpp"
#include "table/near_copies.hpp"

namespace roughcut {

/// Every row's sketch, and the nearest rows of a few. The same on every rank. All calls are collective.
struct RowProbe {
  /// The attributes of the sketches, the most varied first. Of those, the numbers with many values.
  std::vector<int> sketched;
  std::vector<int> fine;
  /// Every attribute's `surprise_of`.
  std::vector<double> surprises;
  /// Empty if the attributes vary so little that chance alone puts rows close together.
  std::vector<Sketch> sketches;
  std::vector<std::uint32_t> probes;
  std::vector<std::vector<Neighbour>> nearest;

  RowProbe(const World& world, const BinnedTable& table, std::size_t rows);

  /// Probes again, among so many rows spread over the table.
  void probe(const World& world, std::size_t count);
};

}  // namespace roughcut
