#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace roughcut {

/// A set of small numbers, open to work a word at a time.
struct BitSet {
  std::vector<std::uint64_t> words;

  explicit BitSet(std::size_t bound = 0) : words((bound + 63) / 64) {}

  bool has(std::size_t i) const { return ((words[i / 64] >> (i % 64)) & 1) != 0; }
  void insert(std::size_t i) { words[i / 64] |= std::uint64_t{1} << (i % 64); }
  void erase(std::size_t i) { words[i / 64] &= ~(std::uint64_t{1} << (i % 64)); }
};

/// Whether `test` holds for a member in one word of a set. It sees them in order, until it does.
template <class Test>
bool any_bit(std::size_t word, std::uint64_t bits, const Test& test) {
  for (; bits != 0; bits &= bits - 1) {
    if (test(64 * word + std::countr_zero(bits))) return true;
  }
  return false;
}

}  // namespace roughcut
