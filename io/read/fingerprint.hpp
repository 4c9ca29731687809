#pragma once

#include <cstdint>

#include "table/table.hpp"

namespace roughcut {

/// A hash of a column's name, type and cells that guards against mix-ups, not against forgery.
std::uint64_t fingerprint_of(const Column& column);

/// Collective. The same for a table, whatever its file format and the number of ranks.
std::string fingerprint_of(const Comm& comm, const Table& table);

}  // namespace roughcut
