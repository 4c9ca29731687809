#pragma once

#include <functional>

#include "parallel/run.hpp"
#include "search/scorer.hpp"

namespace roughcut {

/// Collective work beside the engine's. Its answer depends on the question alone.
using Service = std::function<Record(const Record& question)>;

/// Collective. Runs `search` on the coordinator alone. Each request that the journal cannot answer is
/// broadcast and passed to `engine` on every rank, a slice at a time with a safe point after each. So the
/// engine may make collective calls; only the coordinator's answer is used. Questions reach `service` in the
/// same way. An Error from `search` is thrown on all ranks.
void coordinate(const Run& run, Scorer& engine, const Service& service,
                const std::function<void(Scorer&, const Service&)>& search);

inline void coordinate(const Run& run, Scorer& engine, const std::function<void(Scorer&)>& search) {
  coordinate(run, engine, {}, [&](Scorer& scorer, const Service&) { search(scorer); });
}

}  // namespace roughcut
