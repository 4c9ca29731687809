#pragma once

#include "filters/information.hpp"

namespace roughcut {

/// Collective. Each row's cluster, of at most `most`, by spherical k-means on some attributes. A row is a 0
/// or 1 for each value, less that value's share p, and weighs it by -log p. A pass costs the cells that are
/// not 0.
Counted cluster_rows(const InformationTable& table, std::span<const int> attributes, std::size_t most,
                     std::uint64_t seed);

}  // namespace roughcut
