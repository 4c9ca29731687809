#pragma once

#include <cstddef>
#include <exception>

namespace roughcut {

/// Fewer cells are done before threads have started.
inline constexpr std::size_t cells_worth_threads = 100'000;

/// Runs `work` for each index, on the rank's threads if that is `worthwhile`. An exception cannot leave
/// an OpenMP loop, so that of the lowest index is thrown afterwards.
template <class Work>
void in_parallel(std::size_t count, bool worthwhile, const Work& work) {
  std::size_t first_failed = count;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic, 1 + count / 256) if (worthwhile && count > 1)
  for (std::size_t index = 0; index < count; ++index) {
    try {
      work(index);
    } catch (...) {
#pragma omp critical(roughcut_in_parallel)
      if (index < first_failed) {
        first_failed = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace roughcut
