#include "context/bit_matrix.hpp"

#include <algorithm>
#include <array>

namespace roughcut::formal {
namespace {

/// In every square of side 2 * Half along the diagonal and off it, swaps the two off-diagonal quarters.
template <int Half>
void swap_quarters(std::uint64_t* square) {
  constexpr std::uint64_t low_halves = ~std::uint64_t{0} / ((std::uint64_t{1} << Half) + 1);
  for (int first = 0; first < 64; first += 2 * Half) {
    for (int i = first; i < first + Half; ++i) {
      const std::uint64_t differing = ((square[i] >> Half) ^ square[i + Half]) & low_halves;
      square[i] ^= differing << Half;
      square[i + Half] ^= differing;
    }
  }
  if constexpr (Half > 1) swap_quarters<Half / 2>(square);
}

/// Collective. The words of a matrix whose column j is `column(j)`, made a square of 64 × 64 at a time.
template <class ColumnAt>
Shared<std::uint64_t> turned(const Comm& node, std::size_t rows, std::size_t columns,
                             const ColumnAt& column) {
  const std::size_t across = words_for(columns);
  const auto fill = [&](std::span<std::uint64_t> words, std::size_t first, std::size_t end) {
    for (std::size_t place = first; place < end; ++place) {
      const std::size_t top = place / across * 64;
      const std::size_t left = place % across * 64;
      std::array<std::uint64_t, 64> square{};
      for (std::size_t j = left; j < std::min(left + 64, columns); ++j)
        square[j - left] = column(j)[top / 64];
      transpose_square(square.data());
      for (std::size_t i = top; i < std::min(top + 64, rows); ++i)
        words[i * across + left / 64] = square[i - top];
    }
  };
  return fill_together<std::uint64_t>(node, rows * across, words_for(rows) * across, fill);
}

}  // namespace

void transpose_square(std::uint64_t* square) {
  swap_quarters<32>(square);
}

BitMatrix BitMatrix::of_columns(const Comm& node, std::size_t rows, std::span<const Bits> columns) {
  return {rows, columns.size(),
          turned(node, rows, columns.size(), [&](std::size_t i) { return columns[i]; })};
}

std::vector<Bits> BitMatrix::all_rows() const {
  std::vector<Bits> all(rows_);
  for (std::size_t i = 0; i < rows_; ++i) all[i] = row(i);
  return all;
}

BitMatrix BitMatrix::select_rows(const Comm& node, std::span<const std::uint32_t> places) const {
  return {node, places.size(), columns_, [&](std::size_t i, std::span<std::uint64_t> bits) {
            std::copy_n(row(places[i]).begin(), bits.size(), bits.begin());
          }};
}

BitMatrix BitMatrix::transposed(const Comm& node) const {
  return {columns_, rows_, turned(node, columns_, rows_, [&](std::size_t i) { return row(i); })};
}

BitMatrix BitMatrix::of_first_rank(const Comm& node) const {
  return {node.broadcast_value(rows_), node.broadcast_value(columns_), from_first(node, words_)};
}

}  // namespace roughcut::formal
