#pragma once

#include <cstdint>

#include "table/sparse.hpp"

namespace roughcut {

/// A hash of a column's name, type and cells that guards against mix-ups, not against forgery.
std::uint64_t fingerprint_of(const Column& column, const SparseRows& sparse = {});

}  // namespace roughcut
