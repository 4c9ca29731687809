#pragma once

#include <cstdint>

#include "context/state.hpp"

namespace roughcut::formal {

/// Writes /state of an open result file, as docs/contexts.md lays it out.
void write_state(std::int64_t file, const State& state);

/// Throws a `bad_data` Error for a result of another kind, or a damaged one. Unless it is `with_cells`, the
/// incidence is left empty, for a rank that is to share another's.
State read_state(const std::string& path, bool with_cells = true);

}  // namespace roughcut::formal
