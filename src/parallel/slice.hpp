#pragma once

#include <algorithm>
#include <chrono>

#include "parallel/comm.hpp"

namespace roughcut {

/// Times one call of `Scorer::advance`, by the coordinator's clock.
class Slice {
 public:
  Slice(const Comm& comm, double seconds) : comm_(comm), seconds_(seconds) {}

  /// Collective. To be asked after each step. Quick steps pay for a broadcast only now and then.
  bool is_over() {
    if (++steps_ < next_look_) return false;
    next_look_ = std::min(2 * steps_, steps_ + 8);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    return comm_.broadcast_value(spent.count() >= seconds_);
  }

 private:
  const Comm& comm_;
  double seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::size_t steps_ = 0;
  std::size_t next_look_ = 1;
};

}  // namespace roughcut
