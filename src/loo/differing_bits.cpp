#include "loo/differing_bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loo/differing_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace roughcut::HWY_NAMESPACE {

// Built for each target so that it gets the processor's own instruction for counting bits.
void count_differing(const std::uint64_t* bits, const std::uint64_t* others, std::size_t stride,
                     std::size_t words, std::size_t count, std::int32_t* differing) {
  for (std::size_t other = 0; other < count; ++other, others += stride) {
    std::size_t sum = 0;
#pragma GCC unroll 4
    for (std::size_t word = 0; word < words; ++word) sum += __builtin_popcountll(bits[word] ^ others[word]);
    differing[other] = static_cast<std::int32_t>(sum);
  }
}

}  // namespace roughcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut {

HWY_EXPORT(count_differing);

void count_differing(const std::uint64_t* bits, const std::uint64_t* others, std::size_t stride,
                     std::size_t words, std::size_t count, std::int32_t* differing) {
  HWY_DYNAMIC_DISPATCH(count_differing)(bits, others, stride, words, count, differing);
}

}  // namespace roughcut
#endif
