#pragma once

#include <cstdint>
#include <vector>

#include "world.hpp"

namespace roughcut {

/// Collective. Codes that are equal for rows equal on all attributes, or nothing if chance could explain such
/// matches.
std::vector<std::int32_t> group_repeated_rows(const World& world, const DealtTable& attributes);

}  // namespace roughcut
