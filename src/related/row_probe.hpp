#pragma once

#include "related/near_copies.hpp"
#include "table/binned_table.hpp"

namespace roughcut {

/// What the search for related rows knows of an attribute.
struct Variety {
  /// Its `surprise_of`.
  double surprise = 0;
  bool is_number = false;
  /// Whether it is a number with many values.
  bool is_fine = false;
};

/// Collective.
std::vector<Variety> varieties_of(const Comm& comm, const BinnedTable& table);

/// Every row's sketch, and the nearest rows of a few. The same on every rank. All calls are collective.
struct RowProbe {
  /// The attributes of the sketches, the most varied first. Of those, the numbers with many values.
  std::vector<int> sketched;
  std::vector<int> fine;
  /// Empty if the attributes vary so little that chance alone puts rows close together.
  Sketches sketches;
  /// The distance between two rows that are a quantile apart.
  double finest = 0;
  Probes probes;

  /// Sketches the most varied of the attributes `among`.
  RowProbe(const Comm& comm, const Table& attributes, const BinnedTable& table,
           const std::vector<Variety>& varieties, std::vector<int> among);

  /// Probes again, among so many rows spread over the table.
  Probes probe(const Comm& comm, std::size_t count) const;
};

}  // namespace roughcut
