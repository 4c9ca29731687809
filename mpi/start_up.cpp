/// What must be settled before `main`, because libraries act as soon as they are loaded.

#include <malloc.h>
#include <sched.h>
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

/// XGBoost brings the shared copy of that runtime, which starts sooner still. Under OMP_PLACES it binds this
/// thread to one core, and the program's copy would take that for the only one.
cpu_set_t cores_at_start;

[[gnu::section(".preinit_array"), gnu::used]] void (*const note_cores)() = [] {
  sched_getaffinity(0, sizeof cores_at_start, &cores_at_start);
};

[[gnu::constructor(101)]] void restore_cores() {
  sched_setaffinity(0, sizeof cores_at_start, &cores_at_start);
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
