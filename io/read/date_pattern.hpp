#pragma once

#include <optional>
#include <string_view>

#include "read/dates.hpp"

namespace roughcut {

/// Reads a date or time by a pattern of Java's SimpleDateFormat, as ARFF declares it. None if the text does
/// not fit, or the pattern has a field other than y, M, d, D, E, H, k, h, K, a, m, s, S, z, Z and X.
std::optional<Moment> parse_by_pattern(std::string_view text, std::string_view pattern);

}  // namespace roughcut
