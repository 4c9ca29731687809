#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace roughcut::formal {

using Bits = std::span<const std::uint64_t>;

constexpr std::size_t words_for(std::size_t bits) {
  return (bits + 63) / 64;
}

inline bool has_bit(Bits bits, std::size_t place) {
  return ((bits[place / 64] >> (place % 64)) & 1) != 0;
}

inline void set_bit(std::span<std::uint64_t> bits, std::size_t place) {
  bits[place / 64] |= std::uint64_t{1} << (place % 64);
}

inline bool intersect(Bits a, Bits b) {
  std::uint64_t common = 0;
  for (std::size_t i = 0; i < a.size(); ++i) common |= a[i] & b[i];
  return common != 0;
}

/// Visits the place of each bit that is set in `word(0)` to `word(words - 1)`.
template <class Word, class Visit>
void for_each_bit(std::size_t words, const Word& word, const Visit& visit) {
  for (std::size_t i = 0; i < words; ++i) {
    for (std::uint64_t rest = word(i); rest != 0; rest &= rest - 1) visit(64 * i + std::countr_zero(rest));
  }
}

/// Transposes 64 words, taken as a square of bits.
void transpose_square(std::uint64_t* square);

/// Rows of bits, each padded with zeros to whole words.
class BitMatrix {
 public:
  BitMatrix() = default;
  BitMatrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), words_(rows * words_for(columns)) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t words_per_row() const { return words_for(columns_); }
  Bits row(std::size_t i) const { return {words_.data() + i * words_per_row(), words_per_row()}; }
  std::span<std::uint64_t> row(std::size_t i) {
    return {words_.data() + i * words_per_row(), words_per_row()};
  }

  /// New rows are empty.
  void resize_rows(std::size_t rows);
  /// `more` has as many columns.
  void append_rows(const BitMatrix& more);
  BitMatrix select_rows(std::span<const std::uint32_t> places) const;
  BitMatrix transposed() const;

  bool operator==(const BitMatrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<std::uint64_t> words_;
};

}  // namespace roughcut::formal
