#pragma once

#include <cstdint>

#include "context/state.hpp"

namespace roughcut::formal {

/// Writes /state of an open result file, as docs/contexts.md lays it out.
void write_state(std::int64_t file, const State& state);

/// Throws a `bad_data` Error for a result of another kind, or a damaged one.
State read_state(const std::string& path);

}  // namespace roughcut::formal
