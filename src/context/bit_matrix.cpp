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

}  // namespace

void transpose_square(std::uint64_t* square) {
  swap_quarters<32>(square);
}

void BitMatrix::resize_rows(std::size_t rows) {
  rows_ = rows;
  words_.resize(rows * words_per_row());
}

void BitMatrix::append_rows(const BitMatrix& more) {
  rows_ += more.rows_;
  words_.insert(words_.end(), more.words_.begin(), more.words_.end());
}

BitMatrix BitMatrix::select_rows(std::span<const std::uint32_t> places) const {
  BitMatrix part(places.size(), columns_);
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::copy_n(row(places[i]).begin(), words_per_row(), part.row(i).begin());
  }
  return part;
}

BitMatrix BitMatrix::transposed() const {
  BitMatrix turned(columns_, rows_);
  for (std::size_t top = 0; top < rows_; top += 64) {
    for (std::size_t left = 0; left < columns_; left += 64) {
      std::array<std::uint64_t, 64> square{};
      for (std::size_t i = top; i < std::min(top + 64, rows_); ++i) square[i - top] = row(i)[left / 64];
      transpose_square(square.data());
      for (std::size_t j = left; j < std::min(left + 64, columns_); ++j)
        turned.row(j)[top / 64] = square[j - left];
    }
  }
  return turned;
}

}  // namespace roughcut::formal
