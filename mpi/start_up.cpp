/// What must be settled before `main`, because libraries act as soon as they are loaded.

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>

namespace {

/// Makes OpenMP's idle threads sleep after some microseconds, where they would spin for milliseconds. GCC's
/// runtime reads these settings in a constructor of its own, so it is linked statically and this runs first.
[[gnu::constructor(101)]] void let_idle_threads_sleep() {
  if (std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  setenv("OMP_WAIT_POLICY", "passive", 0);
  setenv("GOMP_SPINCOUNT", "300", 0);
}

/// Clusters limit the address space, of which each thread would reserve 8 MiB for its stack and 64 for its
/// heap.
[[gnu::constructor(101)]] void spare_limited_address_space() {
  rlimit space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &space);
  if (space.rlim_cur == RLIM_INFINITY) return;
  const rlim_t gigabytes = 1 + (space.rlim_cur >> 30);
  mallopt(M_ARENA_MAX, static_cast<int>(std::min<rlim_t>(2 * gigabytes, 1024)));
  setenv("OMP_STACKSIZE", (std::to_string(std::min<rlim_t>(gigabytes, 8)) + 'M').c_str(), 0);
}

}  // namespace

namespace hwy::platform {

/// Highway 1.0's shared library spends 3 ms in its own function of this name when it is loaded, for the sake
/// of benchmarks that the program never runs. The loader takes this one in its place.
[[gnu::weak, gnu::visibility("default")]] std::uint64_t TimerResolution() {
  return 1;
}

}  // namespace hwy::platform
