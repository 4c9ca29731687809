#include "read/fingerprint.hpp"

#include <bit>

#include "random.hpp"

namespace roughcut {
namespace {

std::uint64_t with_text(std::uint64_t hash, const std::string& text) {
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3U;
  return mix_bits(hash + text.size());
}

}  // namespace

std::uint64_t fingerprint_of(const Column& column) {
  // A sum, so that no cell waits for the one before; the key ties each cell to its row.
  std::uint64_t hash = static_cast<std::uint64_t>(column.type);
  std::uint64_t key = 0;
  for (const double cell : column.values) {
    key += 0x9e3779b97f4a7c15U;
    hash += mix_bits(std::bit_cast<std::uint64_t>(cell + 0.0) + key);
  }
  hash = with_text(hash, column.name);
  for (const std::string& level : column.levels) hash = with_text(hash, level);
  return hash;
}

}  // namespace roughcut
