#include "read/dictionary.hpp"

#include <algorithm>

namespace roughcut {

std::uint32_t& Dictionary::slot_of(std::string_view word, std::uint32_t column) {
  for (std::size_t place = std::hash<std::string_view>{}(word) + column * 0x9e3779b1U;; ++place) {
    std::uint32_t& slot = slots_[place & (slots_.size() - 1)];
    if (slot == 0 || (words[slot - 1].column == column && text(slot - 1) == word)) return slot;
  }
}

std::uint32_t Dictionary::add(std::string_view word, std::uint64_t line, std::uint32_t column) {
  if (2 * size() >= slots_.size()) {
    slots_.assign(std::bit_ceil(4 * size() + 8), 0);
    for (std::uint32_t code = 0; code < size(); ++code) slot_of(text(code), words[code].column) = code + 1;
  }
  std::uint32_t& slot = slot_of(word, column);
  if (slot == 0) {
    words.push_back({letters.size(), line, static_cast<std::uint32_t>(word.size()), column});
    letters += word;
    slot = static_cast<std::uint32_t>(size());
  }
  return slot - 1;
}

void Dictionary::clear() {
  words.clear();
  letters.clear();
  std::fill(slots_.begin(), slots_.end(), 0);
}

}  // namespace roughcut
