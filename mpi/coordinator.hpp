#pragma once

#include <functional>

#include "checkpoint.hpp"
#include "job.hpp"
#include "search/scorer.hpp"

namespace roughcut {

/// Collective. Runs `search` on the coordinator alone. Each request that the checkpoint cannot answer is
/// broadcast and passed to `engine` on every rank, a slice at a time with a safe point after each. So the
/// engine may make collective calls; only the coordinator's answer is used. An Error from `search` is thrown
/// on all ranks.
void coordinate(Job& job, Scorer& engine, const std::function<void(Scorer&)>& search);

}  // namespace roughcut
