#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace roughcut::formal {

/// Binary logarithms of 1 to n in fixed point, so fine that n of them still sum in 64 bits. Each is worked
/// out when first asked for, by any thread, and all are too large by the same amount.
class FixedLogs {
 public:
  /// Gives 0 for a number past n.
  struct View {
    std::atomic<std::int64_t>* known;
    std::size_t size;
    double unit;

    std::int64_t operator()(std::int64_t number) const {
      const auto place = static_cast<std::size_t>(number - 1);
      if (place >= size) return 0;
      std::int64_t log = known[place].load(std::memory_order_relaxed);
      if (log == 0) [[unlikely]] {
        log = 1 + std::llround(std::log2(static_cast<double>(number)) * unit);
        known[place].store(log, std::memory_order_relaxed);
      }
      return log;
    }
  };

  explicit FixedLogs(std::size_t n)
      : known_(n), unit_(std::ldexp(1.0, 57 - std::max(static_cast<int>(std::bit_width(n)), 10))) {}

  double unit() const { return unit_; }
  View view() const { return {known_.data(), known_.size(), unit_}; }

 private:
  mutable std::vector<std::atomic<std::int64_t>> known_;
  double unit_;
};

}  // namespace roughcut::formal
