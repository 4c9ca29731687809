#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

namespace roughcut {

/// The SplitMix64 finaliser: a bijection that spreads every bit.
constexpr std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31);
}

/// Seeded draws that, unlike <random>'s distributions, are the same with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix_bits(mix_bits(seed + 1) + stream)) {}

  std::uint64_t bits() { return mix_bits(state_ += 0x9e3779b97f4a7c15U); }
  std::size_t below(std::size_t bound) { return bits() % bound; }
  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  std::vector<std::uint32_t> permutation(std::size_t size) {
    std::vector<std::uint32_t> order(size);
    std::iota(order.begin(), order.end(), 0U);
    for (std::size_t i = size; i > 1; --i) std::swap(order[i - 1], order[below(i)]);
    return order;
  }

 private:
  std::uint64_t state_;
};

/// A seeded row from each of `count` equal stretches, so that a sorted or periodic table gives a fair sample.
inline std::vector<std::uint32_t> spread_rows(std::size_t rows, std::size_t count) {
  std::vector<std::uint32_t> chosen(count);
  Random random(1);
  for (std::size_t i = 0, first = 0; i < count; ++i) {
    const std::size_t end = count == rows ? i + 1 : rows * (i + 1) / count;
    chosen[i] = first + (random.bits() % (1U << 31) * (end - first) >> 31);
    first = end;
  }
  return chosen;
}

}  // namespace roughcut
