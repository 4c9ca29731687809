#include "read/fingerprint.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "random.hpp"

namespace roughcut {
namespace {

constexpr std::size_t run_cells = 256;

/// They tie each cell to its place in a run.
constexpr auto keys = [] {
  std::array<std::uint64_t, run_cells> all{};
  for (std::size_t i = 0; i < run_cells; ++i) all[i] = mix_bits(i + 1);
  return all;
}();

std::uint64_t with_text(std::uint64_t hash, const std::string& text) {
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3U;
  return mix_bits(hash + text.size());
}

}  // namespace

std::uint64_t fingerprint_of(const Column& column) {
  auto hash = static_cast<std::uint64_t>(column.type);
  for (std::size_t first = 0; first < column.values.size(); first += run_cells) {
    const std::size_t count = std::min(run_cells, column.values.size() - first);
    // Sums of products of keyed halves, as in UMAC's NH, which the compiler turns into vector code.
    std::uint64_t products = 0;
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto bits = std::bit_cast<std::uint64_t>(column.values[first + i] + 0.0);
      const std::uint64_t keyed = bits ^ keys[i];
      products += (keyed & 0xffffffffU) * (keyed >> 32);
      sum += bits;
    }
    hash = mix_bits(mix_bits(hash + products) + sum);
  }
  hash = with_text(hash, column.name);
  for (const std::string& level : column.levels) hash = with_text(hash, level);
  return hash;
}

}  // namespace roughcut
