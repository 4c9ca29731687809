#include "filters/plane_kernel.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/plane_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace roughcut::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void fill_planes(std::span<const std::uint8_t> codes, unsigned levels, std::uint64_t* planes) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const std::size_t words = plane_words(codes.size());
  for (std::size_t first = 0; first < codes.size(); first += 64) {
    std::array<std::uint8_t, 64> run{};
    std::copy_n(&codes[first], std::min(run.size(), codes.size() - first), run.begin());
    for (unsigned code = 1; code < levels; ++code) {
      std::uint64_t word = 0;
      for (std::size_t row = 0; row < run.size(); row += hn::Lanes(tag)) {
        std::uint64_t bits = 0;
        const auto matches = hn::Eq(hn::LoadU(tag, &run[row]), hn::Set(tag, static_cast<std::uint8_t>(code)));
        hn::StoreMaskBits(tag, matches, reinterpret_cast<std::uint8_t*>(&bits));
        word |= bits << row;
      }
      planes[(code - 1) * words + first / 64] = word;
    }
  }
}

void count_plane_pairs(std::span<const std::uint64_t> first, std::span<const std::uint64_t> second,
                       std::size_t words, std::uint32_t* counts) {
  const hn::CappedTag<std::uint64_t, 8> tag;
  const hn::CappedTag<std::uint8_t, 64> bytes;
  for (std::size_t a = 0; a < first.size(); a += words) {
    for (std::size_t b = 0; b < second.size(); b += words) {
      const auto* const x = reinterpret_cast<const std::uint8_t*>(&first[a]);
      const auto* const y = reinterpret_cast<const std::uint8_t*>(&second[b]);
      auto total = hn::Zero(tag);
      for (std::size_t byte = 0; byte < 8 * words; byte += hn::Lanes(bytes)) {
        const auto both = hn::And(hn::LoadU(bytes, x + byte), hn::LoadU(bytes, y + byte));
        total = hn::Add(total, hn::SumsOf8(hn::PopulationCount(both)));
      }
      *counts++ = static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(tag, total)));
    }
  }
}

}  // namespace roughcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut {

HWY_EXPORT(fill_planes);
HWY_EXPORT(count_plane_pairs);

std::vector<std::uint64_t> planes_of(std::span<const std::uint8_t> codes, unsigned levels) {
  std::vector<std::uint64_t> planes((levels - 1) * plane_words(codes.size()));
  HWY_DYNAMIC_DISPATCH(fill_planes)(codes, levels, planes.data());
  return planes;
}

void count_common_rows(std::span<const std::uint64_t> first, std::span<const std::uint64_t> second,
                       std::size_t words, std::uint32_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_plane_pairs)(first, second, words, counts);
}

}  // namespace roughcut
#endif
