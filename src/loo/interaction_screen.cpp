#include "loo/interaction_screen.hpp"

#include <algorithm>
#include <bit>

#include "default_method.hpp"
#include "parallel/record.hpp"
#include "random.hpp"

namespace roughcut {

static auto fields_of(Lead& lead) {
  auto& [z, members] = lead;
  return std::tie(z, members);
}

namespace {

double sets_among(std::size_t attributes, std::size_t size) {
  double sets = 1;
  for (std::size_t k = 0; k < size; ++k)
    sets *= static_cast<double>(attributes - k) / static_cast<double>(k + 1);
  return sets;
}

/// Collective.
std::vector<Lead> best_of_all(const Comm& comm, const std::vector<Lead>& own) {
  std::vector<Lead> best;
  for (const Record& record : comm.all_gather(pack(own))) {
    std::vector<Lead> others;
    unpack(record, others);
    best.insert(best.end(), others.begin(), others.end());
  }
  keep_best(best);
  return best;
}

}  // namespace

std::vector<ScreenedSet> screen_interactions(const Comm& comm, const BinnedTable& table,
                                             const AdditiveModel& model, std::vector<int> order,
                                             std::size_t known, std::uint64_t seed) {
  const ResidualDraw draw(model, seed);
  const std::vector<int> gridded(order.begin(),
                                 order.begin() + std::min(order.size(), loo::most_grid_attributes));
  const auto places =
      from_owners(comm, table.owners, gridded, [&](int a) { return draw.places_of(table.columns[a]); });
  std::vector<int> others(order.begin() + gridded.size(), order.end());
  std::vector<std::uint64_t> halves;
  const auto append = [&](const std::vector<std::uint64_t>& bits) {
    halves.insert(halves.end(), bits.begin(), bits.end());
  };
  for (const std::vector<std::uint8_t>& one : places) append(halves_of(one));
  for (const auto& bits : from_owners(comm, table.owners, others,
                                      [&](int a) { return halves_of(draw.places_of(table.columns[a])); }))
    append(bits);

  std::vector<ScreenedSet> sets;
  // A screen sees each of the first `attributes` in so many `ways`, side by side.
  const auto run = [&](std::size_t attributes, std::size_t size, std::size_t ways, const auto& screen) {
    const double tries = sets_among(attributes * ways, size);
    const std::size_t inside = std::min(known, attributes) * ways;
    for (const auto& [from, end] : {std::pair(inside, attributes * ways), {0, inside}}) {
      for (Lead& lead : best_of_all(comm, screen(ScreenShare{comm.rank(), comm.size(), static_cast<int>(from),
                                                             static_cast<int>(end)}))) {
        for (int& member : lead.members) member = order[member / ways];
        std::sort(lead.members.begin(), lead.members.end());
        if (std::adjacent_find(lead.members.begin(), lead.members.end()) != lead.members.end()) continue;
        const bool stands_out = lead.z > std::sqrt(2 * std::log(tries));
        const auto same = std::find_if(
            sets.begin(), sets.end(), [&](const ScreenedSet& one) { return one.attributes == lead.members; });
        if (same == sets.end()) {
          sets.push_back({lead.members, size == 2 ? sets_among(order.size(), 2) : tries, stands_out});
        } else {
          same->stands_out |= stands_out;
        }
      }
    }
  };
  run(gridded.size(), 2, 1, [&](ScreenShare share) { return screen_on_grids(draw, places, share); });
  // Each size past three gets half the budget of the one before. That covers every set of a few attributes.
  double budget = loo::most_parity_sets;
  for (std::size_t size = 2, attributes = order.size(); size <= std::min(attributes, loo::most_set_size);
       ++size) {
    for (; size > 2 && sets_among(attributes, size) > budget;) --attributes;
    if (size > 3 && attributes < order.size()) break;
    run(attributes, size, 1, [&](ScreenShare share) { return screen_by_parity(draw, halves, size, share); });
    if (size > 2) budget /= 2;
  }
  const std::size_t quartered = std::min(gridded.size(), loo::most_quartered_attributes);
  halves.clear();
  Random random(seed, 2);
  for (const auto& one : std::span(places).first(quartered)) {
    for (const unsigned halving : halvings) {
      std::vector<std::uint64_t> bits = halves_of(one, halving);
      std::size_t ones = 0;
      for (const std::uint64_t word : bits) ones += std::popcount(word);
      // With nearly all rows on one side, any attribute would join a pair that tells. Noise takes its place.
      if (4 * std::min(ones, one.size() - ones) < one.size()) {
        for (std::uint64_t& word : bits) word = random.bits();
      }
      append(bits);
    }
  }
  if (quartered >= 3)
    run(quartered, 3, halvings.size(),
        [&](ScreenShare share) { return screen_by_parity(draw, halves, 3, share); });
  return sets;
}

}  // namespace roughcut
