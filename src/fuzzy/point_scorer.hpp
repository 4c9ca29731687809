#pragma once

#include "fuzzy/block_engine.hpp"
#include "fuzzy/grouping.hpp"

namespace roughcut {

/// Whether the relation can leave most pairs of rows unrelated, and the measure can take equal rows as one.
bool suits_points(const Scoring& scoring, const Tuning& tuning);

/// Scores each subset by `score_points` on the rank that has its last member, helped by ranks that own none,
/// and leaves to `blocks` those for which that saves too little. `axes` are empty but on their owners, and
/// for attributes that no axis describes. Collective.
std::unique_ptr<FuzzyScorer> make_point_scorer(const Run& run, const Scoring& scoring,
                                               std::unique_ptr<FuzzyScorer> blocks, std::vector<Axis> axes,
                                               std::vector<int> owners, Precision precision,
                                               const Tuning& tuning);

}  // namespace roughcut
