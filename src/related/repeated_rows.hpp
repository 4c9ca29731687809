#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "table/table.hpp"

namespace roughcut {

/// Collective. Codes from 0, by first appearance, that are equal for rows equal on the attributes at
/// `places`.
std::vector<std::int32_t> group_equal_rows(const Comm& comm, const Table& attributes,
                                           const std::vector<std::size_t>& places);

/// Collective. The same on all attributes. If chance could explain such matches, each row is its own group.
std::vector<std::int32_t> group_repeated_rows(const Comm& comm, const Table& attributes);

std::string note_on_copies(std::size_t rows, bool nearly);

}  // namespace roughcut
