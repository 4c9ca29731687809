#include "text/dictionary.hpp"

#include <algorithm>

namespace roughcut {

void replace_words(std::span<double> cells, std::span<const double> values) {
  if (values.empty()) return;
  // Masks in place of a branch, which words among gaps would send the wrong way half the time.
  for (double& cell : cells) {
    const std::uint64_t mask = -static_cast<std::uint64_t>(is_word(cell));
    const auto value = std::bit_cast<std::uint64_t>(values[word_code(cell) & mask]);
    cell = std::bit_cast<double>((value & mask) | (std::bit_cast<std::uint64_t>(cell) & ~mask));
  }
}

std::uint64_t Dictionary::head_of(std::string_view word) {
  std::uint64_t head = 0;
  word.copy(reinterpret_cast<char*>(&head), sizeof head);
  return head;
}

void Dictionary::occupy_slot(std::uint32_t code, std::uint64_t hash) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t place = hash & mask;
  while (slots_[place] != 0) place = (place + 1) & mask;
  slots_[place] = tag_of(hash) | (code + 1);
}

std::uint32_t Dictionary::insert(const Key& key, std::uint64_t line) {
  const auto code = static_cast<std::uint32_t>(size());
  // A collision costs a wrong guess at a branch, so a table that is small anyway is kept nearly empty.
  const std::size_t slots_per_word = slots_.size() < (1U << 14) ? 8 : 2;
  if (slots_per_word * size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(2 * slots_.size(), 16), 0);
    for (std::uint32_t old = 0; old < code; ++old)
      occupy_slot(old, Key(text(old), words[old].head, words[old].column).hash);
  }
  occupy_slot(code, key.hash);
  words.push_back({letters.size(), line, key.head, static_cast<std::uint32_t>(key.text.size()), key.column});
  letters += key.text;
  return code;
}

void Dictionary::clear() {
  words.clear();
  letters.clear();
  std::fill(slots_.begin(), slots_.end(), 0);
}

}  // namespace roughcut
