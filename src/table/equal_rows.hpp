#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace roughcut {

/// For each of `count` items, the place of the first that equals it. Equal items must have equal hashes,
/// whose low bits are well mixed. Takes linear time.
template <class HashOf, class AreEqual>
std::vector<std::uint32_t> first_equals(std::size_t count, const HashOf& hash_of, const AreEqual& are_equal) {
  // Open addressing, since a node for each row would be the peak of a rank's memory.
  constexpr std::uint32_t vacant = ~0U;
  std::vector<std::uint32_t> slots(std::bit_ceil(count + count / 2 + 1), vacant);
  const std::size_t mask = slots.size() - 1;
  std::vector<std::uint32_t> firsts(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    std::size_t slot = hash_of(i) & mask;
    while (slots[slot] != vacant && !are_equal(slots[slot], i)) slot = (slot + 1) & mask;
    if (slots[slot] == vacant) slots[slot] = i;
    firsts[i] = slots[slot];
  }
  return firsts;
}

/// The same for items that are their own hashes.
inline std::vector<std::uint32_t> first_equals(const std::vector<std::uint64_t>& hashes) {
  return first_equals(
      hashes.size(), [&](std::uint32_t i) { return hashes[i]; },
      [&](std::uint32_t a, std::uint32_t b) { return hashes[a] == hashes[b]; });
}

/// Turns `first_equals` into numbers from 0, in order of first appearance. Returns how many there are.
template <class Number>
Number number_by_first(std::vector<Number>& firsts) {
  Number count = 0;
  for (std::size_t i = 0; i < firsts.size(); ++i)
    firsts[i] = static_cast<std::size_t>(firsts[i]) == i ? count++ : firsts[firsts[i]];
  return count;
}

}  // namespace roughcut
