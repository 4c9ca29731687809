#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace roughcut {

/// The words of a plane with a bit for each row: whole vectors on any instruction set.
inline std::size_t plane_words(std::size_t rows) {
  return (rows + 511) / 512 * 8;
}

/// A plane for each code from 1 up to `levels`, with the bits set of the rows that have it.
std::vector<std::uint64_t> planes_of(std::span<const std::uint8_t> codes, unsigned levels);

/// For each plane a of `first` and then each b of `second`, the rows that are in both:
///
///     counts[a][b] = Σ_word popcount(a[word] & b[word])
void count_common_rows(std::span<const std::uint64_t> first, std::span<const std::uint64_t> second,
                       std::size_t words, std::uint32_t* counts);

}  // namespace roughcut
