#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "parallel/layout.hpp"

/// Lists that every rank reads, stored once on each node. A `node` is a Comm from `split_by_node`.
namespace roughcut {

/// A list, and a claim on its memory. Copies see the same items, and so may other ranks of the node.
template <class T>
class Shared : public std::span<T> {
 public:
  Shared() = default;
  explicit Shared(std::vector<T> items) : Shared(std::make_shared<std::vector<T>>(std::move(items))) {}
  Shared(std::shared_ptr<void> memory, std::span<T> items)
      : std::span<T>(items), memory_(std::move(memory)) {}

  Shared part(std::size_t first, std::size_t count) const { return {memory_, this->subspan(first, count)}; }

 private:
  explicit Shared(const std::shared_ptr<std::vector<T>>& items) : Shared(items, *items) {}

  std::shared_ptr<void> memory_;
};

/// Collective. So many zeros that all ranks of the node see. Empty if they cannot share that many.
template <class T>
Shared<T> zeros_of_node(const Comm& node, std::size_t count) {
  if (node.size() == 1 || count == 0) return Shared(std::vector<T>(count));
  const std::shared_ptr<void> memory = node.shared_memory(count * sizeof(T));
  return {memory, {static_cast<T*>(memory.get()), memory ? count : 0}};
}

/// Collective. A list of `count` items, which start as zeros and are filled in so many `steps`. The ranks
/// divide those: `fill(items, first, end)` takes some of them.
template <class T, class Fill>
Shared<T> fill_together(const Comm& node, std::size_t count, std::size_t steps, const Fill& fill) {
  Shared<T> items = zeros_of_node<T>(node, count);
  const bool is_shared = items.size() == count;
  if (!is_shared) items = Shared(std::vector<T>(count));
  const RowRun own(steps, is_shared ? node.rank() : 0, is_shared ? node.size() : 1);
  fill(items, own.first, own.first + own.size);
  node.barrier();
  return items;
}

/// Collective. Gives all ranks of the node the list that its first has.
template <class T>
Shared<T> from_first(const Comm& node, const Shared<T>& given) {
  if (node.size() == 1) return given;
  const std::size_t count = node.broadcast_value(given.size());
  Shared<T> items = zeros_of_node<T>(node, count);
  const bool is_shared = items.size() == count;
  if (!is_shared) items = Shared(std::vector<T>(count));
  if (node.is_coordinator()) std::copy(given.begin(), given.end(), items.begin());
  if (!is_shared) node.broadcast_in_place(items, 0);
  node.barrier();
  return items;
}

}  // namespace roughcut
