// The only x86 target with a vector popcount instruction; the others look nibbles up in a table.
#define HWY_WANT_AVX3_DL

#include "context/popcount.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "context/popcount.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace roughcut::formal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint64_t, 8> tag;
#if HWY_TARGET == HWY_SCALAR
// This target's one lane cannot be split into bytes, and needs no widening.
constexpr auto small = tag;
HWY_INLINE auto widened(hn::Vec<decltype(tag)> sums) {
  return sums;
}
#else
constexpr hn::Repartition<std::uint8_t, std::remove_const_t<decltype(tag)>> small;
HWY_INLINE auto widened(hn::Vec<decltype(small)> sums) {
  return hn::SumsOf8(sums);
}
#endif

HWY_INLINE void add_to(std::uint64_t* counts, hn::Vec<decltype(small)> sums, int shift, bool is_first) {
  const auto weighted = hn::ShiftLeftSame(widened(sums), shift);
  hn::StoreU(is_first ? weighted : hn::Add(weighted, hn::LoadU(tag, counts)), tag, counts);
}

std::int64_t count_members(std::span<const Piece> pieces) {
  std::size_t count = 0;
  for (const Piece& piece : pieces) count += hwy::PopCount(piece.members) << piece.weight_shift;
  return static_cast<std::int64_t>(count);
}

// Lanes run across literals, so a sparse granule costs only its non-empty words, and no sum crosses lanes.
void count_holders(std::span<const Piece> pieces, const std::uint64_t* holders, std::size_t stride,
                   Bits wanted, std::uint64_t* counts) {
  // Bits are counted in bytes, which hold the sum of this many words, and widened once a tile.
  constexpr std::size_t longest_tile = 31;
  const std::size_t lanes = hn::Lanes(tag);
  const std::uint64_t pair_bits = (std::uint64_t{1} << 2 * lanes) - 1;
  std::size_t first = 0;
  do {
    const int shift = pieces.empty() ? 0 : static_cast<int>(pieces[first].weight_shift);
    std::size_t end = first;
    while (end < std::min(pieces.size(), first + longest_tile) &&
           pieces[end].weight_shift == pieces[first].weight_shift)
      ++end;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      for (std::uint64_t rest = wanted[i]; rest != 0;) {
        const std::size_t bit = std::countr_zero(rest) & ~(2 * lanes - 1);
        rest &= ~(pair_bits << bit);
        const std::size_t literal = 64 * i + bit;
        auto low = hn::Zero(small);
        auto high = hn::Zero(small);
        for (std::size_t k = first; k < end; ++k) {
          const std::uint64_t* held = holders + pieces[k].word * stride + literal;
          const auto members = hn::Set(tag, pieces[k].members);
          low = hn::Add(low, hn::PopulationCount(hn::BitCast(small, hn::And(hn::LoadU(tag, held), members))));
          high = hn::Add(
              high, hn::PopulationCount(hn::BitCast(small, hn::And(hn::LoadU(tag, held + lanes), members))));
        }
        add_to(counts + literal, low, shift, first == 0);
        add_to(counts + literal + lanes, high, shift, first == 0);
      }
    }
    first = end;
  } while (first < pieces.size());
}

}  // namespace roughcut::formal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut::formal {

HWY_EXPORT(count_members);
HWY_EXPORT(count_holders);

std::int64_t count_members(std::span<const Piece> pieces) {
  return HWY_DYNAMIC_DISPATCH(count_members)(pieces);
}

void count_holders(std::span<const Piece> pieces, const std::uint64_t* holders, std::size_t stride,
                   Bits wanted, std::uint64_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_holders)(pieces, holders, stride, wanted, counts);
}

}  // namespace roughcut::formal
#endif
