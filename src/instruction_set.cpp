#include "instruction_set.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cctype>

namespace roughcut {

std::int64_t runnable_instruction_sets() {
  // Asked once, since Highway's answer shrinks after use_instruction_set. AVX3_DL is listed although
  // only the kernels that gain from it are built for it; the rest then take AVX3.
  static const std::int64_t targets = hwy::SupportedTargets() & (HWY_TARGETS | HWY_AVX3_DL);
  return targets;
}

std::string instruction_set_name(std::int64_t target) {
  std::string name = hwy::TargetName(target);
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name;
}

void use_instruction_set(std::int64_t target) {
  runnable_instruction_sets();
  hwy::DisableTargets(target - 1);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

}  // namespace roughcut
