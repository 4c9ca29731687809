#pragma once

#include <memory>

#include "fuzzy/scoring.hpp"
#include "job.hpp"
#include "problem.hpp"

namespace roughcut {

/// Refuses what is wrong with `relation_options`, so that no time goes on reading first.
void check_relation_options(const Options& options);

/// Whether the default search gains by local blocks: they can score its relation, and no exact engine takes
/// linear time.
bool suits_local_blocks(const Options& options);

/// Collective. What `relation_options` ask for. Takes the problem's groups, or finds its repeated rows.
Scoring make_scoring(Job& job, const Problem& problem);

/// Collective. The fastest engine that can also report on rows. Uses up the attributes' cells.
std::unique_ptr<FuzzyScorer> make_fuzzy_scorer(Job& job, const Scoring& scoring, Problem& problem);

/// Collective. Local blocks under --block-rows, and else the fastest exact engine. Uses up the attributes'
/// cells.
std::unique_ptr<Scorer> make_scorer(Job& job, const Scoring& scoring, Problem& problem);

}  // namespace roughcut
