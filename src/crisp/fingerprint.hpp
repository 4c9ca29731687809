#pragma once

#include <cstdint>
#include <span>

#include "crisp/coded_table.hpp"
#include "random.hpp"

namespace roughcut {

/// 128 bits that name a row's block to other ranks: the sum of each code times its attribute's random
/// factor. An attribute is added or taken out in one step. Among a billion blocks, the chance that two
/// share a fingerprint is below 1e-15.
struct Fingerprint {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  static Fingerprint factor(int attribute) {
    Random random(0, attribute);
    return {random.bits(), random.bits()};
  }
  Fingerprint plus(const Fingerprint& factor, std::int64_t times) const {
    const auto wrapped = static_cast<std::uint64_t>(times);
    return {low + factor.low * wrapped, high + factor.high * wrapped};
  }
  std::uint64_t hash() const { return mix_bits(low); }

  bool operator==(const Fingerprint&) const = default;
};

/// Adds attributes to each row's fingerprint, or takes them out if `sign` is -1.
void add_attributes(std::span<Fingerprint> prints, const CodedTable& table, std::span<const int> attributes,
                    int sign = 1);

/// A code for each distinct fingerprint, in order of first appearance.
Codes code_blocks(std::span<const Fingerprint> prints);

}  // namespace roughcut
