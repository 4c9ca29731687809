#include "loo/shuffle_test.hpp"

#include <algorithm>

#include "default_method.hpp"
#include "loo/differing_bits.hpp"
#include "loo/interactions.hpp"
#include "random.hpp"

namespace roughcut {
namespace {

double upper_rows(std::span<const std::uint8_t> places) {
  return static_cast<double>(
      std::count_if(places.begin(), places.end(), [](std::uint8_t place) { return place >= grid_side / 2; }));
}

}  // namespace

ShuffleTest::ShuffleTest(std::vector<std::uint8_t> target, std::uint64_t seed)
    : sums(1 + loo::shuffles), target_ones_(upper_rows(target)) {
  Random random(seed, 2);
  for (std::size_t shuffle = 0; shuffle < sums.size(); ++shuffle) {
    for (const std::uint64_t word : halves_of(target)) targets_.push_back(word);
    for (std::size_t i = target.size(); i > 1; --i) std::swap(target[i - 1], target[random.below(i)]);
  }
}

void ShuffleTest::add(std::span<const std::uint8_t> places) {
  const std::vector<std::uint64_t> bits = halves_of(places);
  std::vector<std::int32_t> differing(sums.size());
  count_differing(bits.data(), targets_.data(), bits.size(), bits.size(), sums.size(), differing.data());
  const auto rows = static_cast<double>(places.size());
  const double ones = upper_rows(places);
  const double expected = ones + target_ones_ - 2 * ones * target_ones_ / rows;
  const double variance =
      4 * ones * (rows - ones) * target_ones_ * (rows - target_ones_) / std::pow(rows, 3) + 1;
  // The χ² of the 2 × 2 table, in thousandths. Only its excess over 2 counts, since most columns are noise.
  const double scale = 1000 / variance;
  for (std::size_t i = 0; i < sums.size(); ++i)
    sums[i] += std::max(
        0, static_cast<std::int32_t>((differing[i] - expected) * (differing[i] - expected) * scale) - 2000);
}

double ShuffleTest::p_value() const {
  const auto as_high =
      std::count_if(sums.begin(), sums.end(), [&](std::int64_t sum) { return sum >= sums.front(); });
  return static_cast<double>(as_high) / static_cast<double>(sums.size());
}

}  // namespace roughcut
