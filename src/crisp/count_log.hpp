#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace roughcut {

inline const std::array<double, 4096> small_count_logs = [] {
  std::array<double, 4096> values{};
  for (std::uint32_t count = 1; count < values.size(); ++count) values[count] = count * std::log2(count);
  return values;
}();

/// c log c, of which every entropy of counts is made.
inline double count_log(std::uint32_t count) {
  return count < small_count_logs.size() ? small_count_logs[count] : count * std::log2(count);
}

}  // namespace roughcut
