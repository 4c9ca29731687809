#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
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

/// A word's code plus 1, and 0 for any other cell, without a branch.
inline std::uint32_t word_number(double cell) {
  return (word_code(cell) + 1) & -static_cast<std::uint32_t>(is_word(cell));
}

/// Replaces each word cell with the value at its code.
void replace_words(std::span<double> cells, std::span<const double> values);

/// Distinct texts of one or more columns, coded in order of first appearance.
class Dictionary {
 public:
  struct Word {
    std::uint64_t offset;
    /// Where it first appeared.
    std::uint64_t line;
    /// Its first 8 bytes, padded with zeros. They settle most comparisons.
    std::uint64_t head;
    std::uint32_t size;
    std::uint32_t column;
  };

  /// A word to look up, for callers that have its head at hand.
  struct Key {
    Key(std::string_view word, std::uint64_t word_head, std::uint32_t word_column = 0)
        : text(word), head(word_head), column(word_column) {
      const auto stir = [this](std::uint64_t bits) {
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
      };
      stir(head);
      for (std::size_t at = 8; at < text.size(); at += 8) stir(piece_of(text, at));
      stir(std::uint64_t{column} << 20 ^ text.size());
    }

    std::string_view text;
    std::uint64_t head;
    std::uint32_t column;
    std::uint64_t hash = 0;
  };

  std::vector<Word> words;
  std::string letters;

  static std::uint64_t head_of(std::string_view word);

  std::size_t size() const { return words.size(); }
  std::size_t bytes() const {
    return letters.size() + size() * sizeof(Word) + slots_.size() * sizeof(std::uint32_t);
  }
  std::string_view text(std::size_t code) const {
    return {letters.data() + words[code].offset, words[code].size};
  }

  std::uint32_t add(std::string_view word, std::uint64_t line, std::uint32_t column = 0) {
    return add({word, head_of(word), column}, line);
  }
  std::uint32_t add(const Key& key, std::uint64_t line) {
    if (slots_.empty()) return insert(key, line);
    const std::size_t mask = slots_.size() - 1;
    const std::uint32_t tag = tag_of(key.hash);
    for (std::size_t place = key.hash & mask; slots_[place] != 0; place = (place + 1) & mask) {
      const std::uint32_t code = (slots_[place] ^ tag) - 1;
      if (code < mask && matches(words[code], key)) return code;
    }
    return insert(key, line);
  }
  /// Hints that `add` will soon be called. In a large dictionary, it would wait for memory twice: for the
  /// slot, and then for the word that the slot names. GCC drops calls to these unless they are inlined.
  [[gnu::always_inline]] void prefetch_slot(const Key& key) const {
    if (!slots_.empty()) __builtin_prefetch(&slots_[key.hash & (slots_.size() - 1)]);
  }
  [[gnu::always_inline]] void prefetch_word(const Key& key) const {
    if (words.empty()) return;
    const std::size_t mask = slots_.size() - 1;
    __builtin_prefetch(&words[std::max<std::size_t>(slots_[key.hash & mask] & mask, 1) - 1]);
  }
  void clear();

 private:
  /// The 8 bytes at `at`, or the last 8, of a text that has at least 8.
  static std::uint64_t piece_of(std::string_view text, std::size_t at) {
    std::uint64_t piece = 0;
    std::memcpy(&piece, text.data() + std::min(at, text.size() - 8), 8);
    return piece;
  }
  bool matches(const Word& word, const Key& key) const {
    if (word.head != key.head || word.size != key.text.size() || word.column != key.column) return false;
    const std::string_view known(letters.data() + word.offset, word.size);
    for (std::size_t at = 8; at < word.size; at += 8) {
      if (piece_of(known, at) != piece_of(key.text, at)) return false;
    }
    return true;
  }
  std::uint32_t tag_of(std::uint64_t hash) const { return (hash >> 32) & ~(slots_.size() - 1); }
  void occupy_slot(std::uint32_t code, std::uint64_t hash);
  std::uint32_t insert(const Key& key, std::uint64_t line);

  /// Open addressing. A slot is 0, or holds a code plus 1 in its low bits and a tag from the word's hash in
  /// those that no code needs.
  std::vector<std::uint32_t> slots_;
};

}  // namespace roughcut
