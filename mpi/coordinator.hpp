#pragma once

#include <functional>

#include "search/scorer.hpp"
#include "world.hpp"

namespace roughcut {

/// Collective. Runs `search` on the coordinator alone. Each request that it makes is broadcast and passed to
/// `engine` on every rank, so `engine.score` may make collective calls; only the coordinator's answer is
/// used. An Error from `search` is thrown on all ranks.
void coordinate(const World& world, Scorer& engine, const std::function<void(Scorer&)>& search);

}  // namespace roughcut
