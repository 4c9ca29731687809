#pragma once

#include "loo/score_tests.hpp"

namespace roughcut {

/// The default search (docs/methods.md): forward search that takes a move only if its gain stands clear of
/// its standard error, with weights and pruning. For measures where lower is better. `tests` find what the
/// relation misses, and columns that only they find get weight 0.
Selection guarded_search(Scorer& scorer, const SearchSettings& settings, const ScoreTests& tests);

}  // namespace roughcut
