#pragma once

#include <vector>

#include "search/search.hpp"

namespace roughcut {

struct Reduct {
  /// The core's steps have the note "core", and all have the value of the whole core.
  Selection selection;
  /// The attributes that all attributes cannot do without, ascending.
  std::vector<int> core;
  /// For each attribute, by how much the score of all attributes worsens without it.
  std::vector<double> inner_significance;
  /// For each attribute, by how much it improves the score of the core and the required attributes.
  std::vector<double> outer_significance;
};

/// Core, forward, prune: a subset that scores as all attributes do, within the threshold, and from which
/// only required attributes could be removed. A smaller count takes the best of that reduct, greedily; a
/// larger one goes on past it. The settings' direction is not used.
Reduct find_reduct(Scorer& scorer, const SearchSettings& settings);

/// Extends `start` until it is sufficient, by the core first, and prunes, `start` included. The steps are the
/// changes to it.
/// The settings' direction and count are not used, and its required attributes must be in `start`.
Selection repair_reduct(Scorer& scorer, const SearchSettings& settings, const Subset& start);

}  // namespace roughcut
