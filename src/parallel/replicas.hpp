#pragma once

#include <map>
#include <numeric>

#include "parallel/shared.hpp"

namespace roughcut {

/// Gives all ranks what each of them has, with one copy to a node where there is room to share it.
class Replicas {
 public:
  /// Collective. `ranks` must outlive this.
  explicit Replicas(const Comm& ranks)
      : ranks_(ranks), node_(ranks.split_by_node()), leaders_(ranks.split(node_->is_coordinator() ? 0 : 1)) {
    const std::vector<int> nodes =
        joined(ranks.all_gather(std::vector{node_->broadcast_value(leaders_->rank())}));
    for (int rank = 0; rank < ranks.size(); ++rank) ranks_by_node_[nodes[rank]].push_back(rank);
  }

  /// Collective. Every rank's items, by rank. They cross the network once for each node.
  template <class T>
  std::vector<Shared<T>> all_gather(std::vector<T> own) const {
    if (ranks_.size() == 1) return {Shared(std::move(own))};
    std::vector<std::uint64_t> sizes(ranks_.size());
    sizes[ranks_.rank()] = own.size();
    ranks_.sum(sizes);
    const std::size_t count = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
    const Shared<T> items = zeros_of_node<T>(*node_, count);
    std::int64_t has_room = items.size() == count ? 1 : 0;
    ranks_.min({&has_room, 1});
    std::vector<Shared<T>> all;
    if (has_room == 0) {
      for (std::vector<T>& part : ranks_.all_gather(std::move(own))) all.emplace_back(std::move(part));
      return all;
    }

    // Each node's parts lie side by side, so that its first rank sends them as one.
    all.resize(ranks_.size());
    std::vector<std::span<T>> by_node;
    std::size_t end = 0;
    for (const auto& [node, ranks] : ranks_by_node_) {
      const std::size_t first = end;
      for (const int rank : ranks) all[rank] = items.part(std::exchange(end, end + sizes[rank]), sizes[rank]);
      by_node.push_back(items.subspan(first, end - first));
    }
    std::copy(own.begin(), own.end(), all[ranks_.rank()].begin());
    node_->barrier();
    for (std::size_t node = 0; node_->is_coordinator() && node < by_node.size(); ++node)
      leaders_->broadcast_in_place(by_node[node], static_cast<int>(node));
    node_->barrier();
    return all;
  }

 private:
  const Comm& ranks_;
  std::unique_ptr<Comm> node_;
  /// On the first rank of a node, those of all nodes.
  std::unique_ptr<Comm> leaders_;
  std::map<int, std::vector<int>> ranks_by_node_;
};

}  // namespace roughcut
