#pragma once

#include "search/additive.hpp"
#include "world.hpp"

namespace roughcut {

/// Collective. Gives the coordinator a byte for each cell, of a seeded sample of rows if the table is large.
OutlinedRows gather_outlines(const World& world, const DealtTable& attributes, std::uint64_t seed);

/// Collective. `group_near_copies` for every rank, if the outlines have all rows. Returns how many groups
/// fewer there are.
std::size_t group_near_copies(const World& world, const OutlinedRows& outlines,
                              std::vector<std::int32_t>& groups);

}  // namespace roughcut
