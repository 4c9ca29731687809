#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>

#include "parallel/comm.hpp"

namespace roughcut {

/// Deals `items` out in runs, in turn to the ranks and on demand to their threads. Each thread calls
/// `work(next)` once, where `next(first, end)` sets its next run or returns false. `progress` is told the
/// share done.
template <class Progress, class Work>
void share_out(const Comm& comm, std::size_t items, const Progress& progress, const Work& work) {
  const auto size = static_cast<std::size_t>(comm.size());
  const std::size_t length = std::clamp<std::size_t>(items / (16 * size * omp_get_max_threads()), 64, 2048);
  std::atomic<std::size_t> taken = 0;
  const auto next = [&](std::size_t& first, std::size_t& end) {
    first = (taken++ * size + comm.rank()) * length;
    if (first >= items) return false;
    end = std::min(first + length, items);
    if (omp_get_thread_num() == 0) progress(static_cast<double>(first) / static_cast<double>(items));
    return true;
  };
#pragma omp parallel if (items > 512 * size)
  work(next);
}

}  // namespace roughcut
