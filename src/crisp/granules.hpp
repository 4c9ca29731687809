#pragma once

#include "crisp/coded_table.hpp"

namespace roughcut {

/// A table with its repeats merged. A granule is the rows that all attributes cannot tell apart, and has
/// one entry for each class in it. Entries are in order of their codes and then of class, so they do not
/// depend on the order of the rows.
struct Granules {
  CodedTable entries;
  /// The rows that each entry stands for.
  std::vector<std::uint32_t> counts;
  /// Each granule's first entry, and then the number of entries.
  std::vector<Row> starts;

  std::size_t size() const { return starts.size() - 1; }
  bool is_pure(std::size_t granule) const { return starts[granule + 1] - starts[granule] == 1; }
  /// The rows of the pure granules.
  std::size_t positive_region() const;
};

/// Each row counts `counts[row]` times, or once if there are no counts.
Granules granulate(const CodedTable& table, std::span<const std::uint32_t> counts = {});

/// What a reduct must keep. The first four agree on a consistent table; each asks more than the one before.
enum class Preserve { positive_region, generalized_decision, distribution, discernibility, partition };

/// A row for each granule, classed so that attributes keep what they must exactly when they tell all
/// these classes apart.
CodedTable consistent_form(const Granules& granules, Preserve preserve);

}  // namespace roughcut
