#pragma once

#include <cmath>
#include <cstdint>

namespace roughcut {

/// A fixed-point sum to 2^-48 whose bits do not depend on the order of up to 2^31 additions.
/// Ranks add theirs as two plain integers.
struct ExactSum {
  std::int64_t coarse = 0;
  std::int64_t fine = 0;

  void add(double x) {
    const auto whole = static_cast<std::int64_t>(x * 0x1p16);
    coarse += whole;
    fine += static_cast<std::int64_t>((x * 0x1p16 - static_cast<double>(whole)) * 0x1p32);
  }
  void add(const ExactSum& other) {
    coarse += other.coarse;
    fine += other.fine;
  }
  double value() const { return static_cast<double>(coarse) * 0x1p-16 + static_cast<double>(fine) * 0x1p-48; }
};

}  // namespace roughcut
