#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <span>

#include "search/journal.hpp"

namespace roughcut::formal {

/// The processes that share out a context's objects. By default, one alone.
struct Team {
  int rank = 0;
  int size = 1;
  /// Collective: replaces the values by their sums over all processes.
  std::function<void(std::span<std::int64_t>)> sum = [](std::span<std::int64_t>) {};
  /// Told the share done of the pass at hand.
  std::function<void(double)> progress = [](double) {};
  /// Runs the passes that may be long.
  Journal* journal = &Journal::plain();

  /// Deals `items` out in runs, in turn to the processes and on demand to their threads. Each thread calls
  /// `work(next)` once, where `next(first, end)` sets its next run or returns false.
  template <class Work>
  void share_out(std::size_t items, const Work& work) const {
    const std::size_t length = std::clamp<std::size_t>(items / (16 * size * omp_get_max_threads()), 64, 2048);
    std::atomic<std::size_t> taken = 0;
    const auto next = [&](std::size_t& first, std::size_t& end) {
      first = (taken++ * size + rank) * length;
      if (first >= items) return false;
      end = std::min(first + length, items);
      if (omp_get_thread_num() == 0) progress(static_cast<double>(first) / static_cast<double>(items));
      return true;
    };
#pragma omp parallel if (items > 512 * static_cast <std::size_t>(size))
    work(next);
  }
};

}  // namespace roughcut::formal
