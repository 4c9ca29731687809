#pragma once

#include <cstdint>

#include "table/memory_budget.hpp"

namespace roughcut {

/// The bytes that each of this node's `processes` can still have, given free memory, the job's control group
/// and the limit on address space.
std::uint64_t available_memory(int processes);

}  // namespace roughcut
