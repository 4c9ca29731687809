#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "read/settings.hpp"

/// Cells that stand for a gap, or may do so, beyond those of `ReadSettings::marks_gap`.
namespace roughcut {

/// In a column of numbers, Null and NAN cannot be categories.
bool is_gap_in_any_case(std::string_view text, const ReadSettings& settings);

/// What people and programs write for a number that they lack: -, unknown, #DIV/0!
bool hints_at_gap(std::string_view text);

/// A repeated number such as -999 or 9999 that lies far outside a column's other values. In a long column it
/// is found only if it occurs in a sample.
std::optional<double> likely_gap_number(std::span<const double> values);

}  // namespace roughcut
