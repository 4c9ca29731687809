#pragma once

#include <cstdint>
#include <string>

namespace roughcut {

/// A bit for each SIMD target that this build has and this processor runs. Lower bits are better.
std::int64_t runnable_instruction_sets();

/// The lower-case name of one target's bit.
std::string instruction_set_name(std::int64_t target);

/// Sends every kernel to `target` from now on.
void use_instruction_set(std::int64_t target);

}  // namespace roughcut
