#pragma once

#include <cstddef>
#include <cstdint>

namespace roughcut {

/// For each of `count` sets of bits, which lie `stride` words apart from `others` on, the number of places
/// among the first `words` where it differs from `bits`:
///
///     differing[i] = Σ_word popcount(bits[word] ^ others[i × stride + word])
void count_differing(const std::uint64_t* bits, const std::uint64_t* others, std::size_t stride,
                     std::size_t words, std::size_t count, std::int32_t* differing);

}  // namespace roughcut
