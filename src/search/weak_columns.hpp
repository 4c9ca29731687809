#pragma once

#include "search/additive.hpp"
#include "search/walk.hpp"

/// The default search's use of score tests. Both take a model of no attributes yet.
namespace roughcut {

/// For each attribute, whether its own tie to the target shows that it is no noise.
std::vector<bool> find_relevant(AdditiveModel& additive);

/// Adds at weight 0 the columns that gain in an additive model of the chosen ones. Says whether there were
/// any.
bool add_weak_columns(Walk& walk, AdditiveModel& additive, const std::vector<bool>& relevant);

}  // namespace roughcut
