#include "read/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

#include "text/words.hpp"

namespace roughcut {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::int64_t>::max();

std::uint64_t free_memory() {
  std::ifstream facts("/proc/meminfo");
  for (std::string word; facts >> word;) {
    if (std::uint64_t kilobytes = 0; word == "MemAvailable:" && facts >> kilobytes) return kilobytes * 1024;
  }
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

/// Slurm and containers set it, on the process's group or on one above.
std::uint64_t control_group_limit() {
  std::uint64_t least = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() != 3 || (!fields[1].empty() && fields[1] != "memory")) continue;
    const bool is_v2 = fields[1].empty();
    for (std::filesystem::path group = fields[2];; group = group.parent_path()) {
      std::ifstream file(fmt::format("/sys/fs/cgroup/{}{}/memory.{}", fields[1], group.string(),
                                     is_v2 ? "max" : "limit_in_bytes"));
      if (std::uint64_t limit = 0; file >> limit) least = std::min(least, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace

std::uint64_t available_memory(int processes) {
  rlimit space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &space);
  return std::min<std::uint64_t>(std::min(free_memory(), control_group_limit()) / processes, space.rlim_cur);
}

}  // namespace roughcut
