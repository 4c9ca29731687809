#pragma once

#include <numeric>
#include <string>

#include "parallel/comm.hpp"
#include "parallel/threads.hpp"

namespace roughcut {

/// 0, 1, ..., count − 1.
template <class Place = int>
std::vector<Place> first_places(std::size_t count) {
  std::vector<Place> places(count);
  std::iota(places.begin(), places.end(), Place{0});
  return places;
}

/// Collective. Has the owner of each listed column work out `of(column)`, on its threads if that is
/// `worthwhile`, and gives every rank all the answers. `of` may throw no Error.
template <class Of>
auto from_owners(const Comm& comm, const std::vector<int>& owners, const std::vector<int>& columns,
                 const Of& of, bool worthwhile = true) {
  using Item = decltype(of(0));
  std::vector<Item> all(columns.size());
  const auto owner_of = [&](std::size_t i) { return owners[columns[i]]; };
  in_parallel(all.size(), worthwhile, [&](std::size_t i) {
    if (owner_of(i) == comm.rank()) all[i] = of(columns[i]);
  });
  if (comm.size() == 1) return all;
  if constexpr (PlainList<Item> && !std::is_same_v<Item, std::string>) {
    // These may be as long as the table, so no copy of all is made.
    for (std::size_t i = 0; i < all.size(); ++i) comm.broadcast(all[i], owner_of(i));
  } else {
    std::vector<Item> own;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (owner_of(i) == comm.rank()) own.push_back(std::move(all[i]));
    }
    std::vector<std::vector<Item>> by_rank = comm.all_gather(std::move(own));
    std::vector<std::size_t> taken(comm.size());
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = std::move(by_rank[owner_of(i)][taken[owner_of(i)]++]);
  }
  return all;
}

}  // namespace roughcut
