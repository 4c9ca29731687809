#pragma once

#include <vector>

#include "table/binned_column.hpp"
#include "world.hpp"

namespace roughcut {

/// The attributes in levels, each whole on its owner and empty elsewhere.
struct BinnedTable {
  std::vector<BinnedColumn> columns;
  std::vector<int> owners;

  explicit BinnedTable(const DealtTable& attributes);

  std::vector<int> all() const;
};

/// Collective. A copy for every rank.
BinnedColumn shared(const World& world, BinnedColumn column, int owner);

/// Collective. `of(attribute)` from each listed attribute's owner, for every rank. Owners use their threads.
template <class Of>
auto from_owners(const World& world, const std::vector<int>& owners, const std::vector<int>& attributes,
                 const Of& of) {
  std::vector<decltype(of(0))> all(attributes.size());
#pragma omp parallel for schedule(dynamic, 1 + all.size() / 256) if (all.size() > 1)
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (owners[attributes[i]] == world.rank()) all[i] = of(attributes[i]);
  }
  for (int owner = 0; owner < world.size() && world.size() > 1; ++owner) {
    using Item = typename decltype(all)::value_type;
    if constexpr (std::is_trivially_copyable_v<Item>) {
      std::vector<Item> own;
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (owners[attributes[i]] == owner) own.push_back(all[i]);
      }
      if (!own.empty()) world.broadcast(own, owner);
      for (std::size_t i = all.size(); !own.empty() && i-- > 0;) {
        if (owners[attributes[i]] != owner) continue;
        all[i] = own.back();
        own.pop_back();
      }
    } else {
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (owners[attributes[i]] == owner) world.broadcast(all[i], owner);
      }
    }
  }
  return all;
}

}  // namespace roughcut
