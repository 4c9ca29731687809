#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "parallel/shared.hpp"

namespace roughcut::formal {

using Bits = std::span<const std::uint64_t>;

constexpr std::size_t words_for(std::size_t bits) {
  return divide_up(bits, 64);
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

/// Rows of bits, each padded with zeros to whole words. Copies share their words, so a matrix is written to
/// only while it is being made. What takes a `node` is collective, and makes one matrix for all its ranks.
class BitMatrix {
 public:
  BitMatrix() = default;
  /// All zeros, and this rank's own.
  BitMatrix(std::size_t rows, std::size_t columns)
      : BitMatrix(rows, columns, Shared(std::vector<std::uint64_t>(rows * words_for(columns)))) {}
  /// `fill(i, row)` sets the bits of row i.
  template <class Fill>
  BitMatrix(const Comm& node, std::size_t rows, std::size_t columns, const Fill& fill)
      : rows_(rows), columns_(columns) {
    words_ =
        fill_together<std::uint64_t>(node, rows * words_per_row(), rows,
                                     [&](std::span<std::uint64_t> words, std::size_t first, std::size_t end) {
                                       for (std::size_t i = first; i < end; ++i)
                                         fill(i, words.subspan(i * words_per_row(), words_per_row()));
                                     });
  }
  /// Each of the `columns` has a bit for each row.
  static BitMatrix of_columns(const Comm& node, std::size_t rows, std::span<const Bits> columns);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t words_per_row() const { return words_for(columns_); }
  Bits row(std::size_t i) const { return {words_.data() + i * words_per_row(), words_per_row()}; }
  std::span<std::uint64_t> row(std::size_t i) {
    return {words_.data() + i * words_per_row(), words_per_row()};
  }
  std::vector<Bits> all_rows() const;

  BitMatrix select_rows(const Comm& node, std::span<const std::uint32_t> places) const;
  BitMatrix transposed(const Comm& node) const;
  /// The matrix that the node's first rank has.
  BitMatrix of_first_rank(const Comm& node) const;

 private:
  BitMatrix(std::size_t rows, std::size_t columns, Shared<std::uint64_t> words)
      : rows_(rows), columns_(columns), words_(std::move(words)) {}

  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  Shared<std::uint64_t> words_;
};

}  // namespace roughcut::formal
