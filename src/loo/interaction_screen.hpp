#pragma once

#include "loo/interactions.hpp"
#include "table/binned_table.hpp"

namespace roughcut {

struct ScreenedSet {
  /// Rising.
  std::vector<int> attributes;
  /// The sets of its size that were screened.
  double tries;
  /// Whether it stands about as high as chance could put the best of those, or higher.
  bool stands_out;
};

/// Collective. The sets of attributes that tell most together of the model's residuals. `order` lists the
/// attributes that may be screened, those that matter most first, and the first `known` are in the model.
/// Sets of those alone are listed apart, so that they cannot crowd out the others. Ranks share the sets.
std::vector<ScreenedSet> screen_interactions(const Comm& comm, const BinnedTable& table,
                                             const AdditiveModel& model, std::vector<int> order,
                                             std::size_t known, std::uint64_t seed);

}  // namespace roughcut
