#pragma once

#include "context/bit_matrix.hpp"

namespace roughcut::formal {

/// The part of a set of objects that lies in one word of a GranuleIndex.
struct Piece {
  std::uint64_t members;
  std::uint32_t word;
  /// Each member counts 2 to this power.
  std::uint32_t weight_shift;
};

/// Σ popcount(members) × 2^weight_shift.
std::int64_t count_members(std::span<const Piece> pieces);

/// For each `wanted` literal, sets `counts[literal]` to the members that have it; other counts may change.
///
///     counts[literal] = Σ_piece popcount(members & holders[word × stride + literal]) × 2^weight_shift
void count_holders(std::span<const Piece> pieces, const std::uint64_t* holders, std::size_t stride,
                   Bits wanted, std::uint64_t* counts);

}  // namespace roughcut::formal
