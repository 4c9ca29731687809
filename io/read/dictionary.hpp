#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace roughcut {

/// Until its column has a type, a cell that is no plain number is a NaN that carries its word's code.
inline constexpr std::uint64_t word_tag = 0x7ffc'0000'0000'0000U;

inline double word_cell(std::uint32_t code) {
  return std::bit_cast<double>(word_tag | code);
}

inline bool is_word(double cell) {
  return std::bit_cast<std::uint64_t>(cell) >> 32 == word_tag >> 32;
}

inline std::uint32_t word_code(double cell) {
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(cell));
}

/// Distinct texts of one or more columns, coded in order of first appearance.
class Dictionary {
 public:
  struct Word {
    std::uint64_t offset;
    /// Where it first appeared.
    std::uint64_t line;
    std::uint32_t size;
    std::uint32_t column;
  };

  std::vector<Word> words;
  std::string letters;

  std::size_t size() const { return words.size(); }
  std::size_t bytes() const {
    return letters.size() + size() * sizeof(Word) + slots_.size() * sizeof(std::uint32_t);
  }
  std::string_view text(std::size_t code) const {
    return std::string_view(letters).substr(words[code].offset, words[code].size);
  }
  std::uint32_t add(std::string_view word, std::uint64_t line, std::uint32_t column = 0);
  void clear();

 private:
  std::uint32_t& slot_of(std::string_view word, std::uint32_t column);

  /// Open addressing; each slot holds a code plus 1, or 0.
  std::vector<std::uint32_t> slots_;
};

}  // namespace roughcut
