// Prints, as JSON, how fast one core runs the plainest loops that the engines are compared with.
// An argument names the instruction set.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <vector>

#include "instruction_set.hpp"
#include "random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/bare_loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace roughcut::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;

/// Subtract, abs, max and accumulate for each pair of 256 × 1024 values. Returns the sum.
float pair_loop(const float* values) {
  constexpr Tag tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  std::array<hn::Vec<Tag>, 8> sums;
  sums.fill(hn::Zero(tag));
  const auto floor = hn::Set(tag, 0.25F);
  for (std::size_t i = 0; i < 256; ++i) {
    const auto x = hn::Set(tag, values[i]);
    for (std::size_t j = 0; j < 1024; j += sums.size() * lanes) {
      for (std::size_t v = 0; v < sums.size(); ++v) {
        sums[v] = sums[v] + hn::Max(floor, hn::Abs(x - hn::LoadU(tag, values + j + v * lanes)));
      }
    }
  }
  for (std::size_t v = 1; v < sums.size(); ++v) sums[0] = sums[0] + sums[v];
  return hn::GetLane(hn::SumOfLanes(tag, sums[0]));
}

/// One max-min squaring of a 128 × 128 matrix. Returns one of its cells.
float squaring(const float* matrix) {
  constexpr Tag tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  constexpr std::size_t n = 128;
  static std::array<float, n * n> square;
  for (std::size_t j = 0; j < n; j += 8 * lanes) {
    for (std::size_t i = 0; i < n; ++i) {
      std::array<hn::Vec<Tag>, 8> most;
      most.fill(hn::Zero(tag));
      for (std::size_t k = 0; k < n; ++k) {
        const auto left = hn::Set(tag, matrix[i * n + k]);
        for (std::size_t v = 0; v < most.size(); ++v) {
          most[v] = hn::Max(most[v], hn::Min(left, hn::LoadU(tag, matrix + k * n + j + v * lanes)));
        }
      }
      for (std::size_t v = 0; v < most.size(); ++v) hn::StoreU(most[v], tag, &square[i * n + j + v * lanes]);
    }
  }
  return square[static_cast<std::size_t>(matrix[0] * n * n)];
}

}  // namespace roughcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut {

HWY_EXPORT(pair_loop);
HWY_EXPORT(squaring);

/// Operations a second of CPU time, in the best of 20 bursts.
template <class Loop>
double best_rate(double operations, const Loop& loop) {
  constexpr int repeats_scale = 500'000'000;
  const int repeats = repeats_scale / static_cast<int>(operations);
  double best = 0;
  for (int burst = 0; burst < 20; ++burst) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < repeats; ++i) {
      [[maybe_unused]] const volatile float kept = loop();
    }
    best = std::max(best, operations * repeats * CLOCKS_PER_SEC / static_cast<double>(std::clock() - start));
  }
  return best;
}

void print_rates(const std::string& wanted) {
  for (std::int64_t left = runnable_instruction_sets(); left != 0; left &= left - 1) {
    if (instruction_set_name(left & -left) == wanted) use_instruction_set(left & -left);
  }
  alignas(64) static std::array<float, 128 * 128> values;
  Random random(1);
  for (float& value : values) value = static_cast<float>(0.999 * random.uniform());
  fmt::print("{{\"pairs\": {}, \"squaring\": {}}}\n",
             best_rate(256 * 1024, [] { return HWY_DYNAMIC_DISPATCH(pair_loop)(values.data()); }),
             best_rate(128 * 128 * 128, [] { return HWY_DYNAMIC_DISPATCH(squaring)(values.data()); }));
}

}  // namespace roughcut

int main(int argc, char** argv) {
  roughcut::print_rates(argc > 1 ? argv[1] : "");
}
#endif
