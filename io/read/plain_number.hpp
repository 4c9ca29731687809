#pragma once

#include <fast_float/fast_float.h>

#include <cmath>

namespace roughcut {

/// From here on, a double no longer holds every whole number.
inline constexpr double first_inexact_whole = 0x1p53;

/// Reads the number that starts at `at`, and returns its end or null. Whatever needs a second look
/// (infinities, NaN, long serial numbers) is no plain number.
inline const char* plain_number(const char* at, const char* end, char decimal, double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general, decimal);
  const auto [stop, fault] = fast_float::from_chars_advanced(at, end, value, options);
  return fault == std::errc{} && std::abs(value) < first_inexact_whole ? stop : nullptr;
}

}  // namespace roughcut
