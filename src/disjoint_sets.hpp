#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace roughcut {

/// Union-find that knows each set's size.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count), sizes_(count, 1) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  std::uint32_t size(std::uint32_t root) const { return sizes_[root]; }
  /// Takes two different roots, and returns the new one.
  std::uint32_t join(std::uint32_t a, std::uint32_t b) {
    if (sizes_[a] < sizes_[b]) std::swap(a, b);
    sizes_[a] += sizes_[b];
    return parents_[b] = a;
  }
  /// Takes any two members, and returns whether they were apart.
  bool unite(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    if (a != b) join(a, b);
    return a != b;
  }

 private:
  std::vector<std::uint32_t> parents_;
  std::vector<std::uint32_t> sizes_;
};

}  // namespace roughcut
