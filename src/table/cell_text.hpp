#pragma once

#include <string>

#include "table/column.hpp"

namespace roughcut {

inline constexpr double day_seconds = 86400;

/// A cell as text that reads back as the same value: its level, its shortest number, an ISO date or time,
/// or nothing for a gap.
std::string cell_text(const Column& column, double cell);

}  // namespace roughcut
