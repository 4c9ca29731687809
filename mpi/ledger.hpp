#pragma once

#include <cstdint>

namespace roughcut {

/// Adds to this rank's counted work: pairs of rows times the attributes that they were compared on.
/// Main thread only.
void count_work(std::int64_t pair_attributes);

}  // namespace roughcut
