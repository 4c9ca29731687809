#include "loo/interaction_screen.hpp"

#include <algorithm>

#include "default_method.hpp"
#include "search/record.hpp"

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
std::vector<Lead> best_of_all(const World& world, const std::vector<Lead>& own) {
  std::vector<Lead> best;
  for (const Record& record : world.all_gather(pack(own))) {
    std::vector<Lead> others;
    unpack(record, others);
    best.insert(best.end(), others.begin(), others.end());
  }
  keep_best(best);
  return best;
}

}  // namespace

std::vector<ScreenedSet> screen_interactions(const World& world, const BinnedTable& table,
                                             const AdditiveModel& model, std::vector<int> order,
                                             std::size_t known, std::uint64_t seed) {
  const ResidualDraw draw(model, seed);
  const std::vector<int> gridded(order.begin(),
                                 order.begin() + std::min(order.size(), loo::most_grid_attributes));
  const auto places =
      from_owners(world, table.owners, gridded, [&](int a) { return draw.places_of(table.columns[a]); });
  std::vector<int> others(order.begin() + gridded.size(), order.end());
  std::vector<std::uint64_t> halves;
  const auto append = [&](const std::vector<std::uint64_t>& bits) {
    halves.insert(halves.end(), bits.begin(), bits.end());
  };
  for (const std::vector<std::uint8_t>& one : places) append(halves_of(one));
  for (const auto& bits : from_owners(world, table.owners, others,
                                      [&](int a) { return halves_of(draw.places_of(table.columns[a])); }))
    append(bits);

  std::vector<ScreenedSet> sets;
  const auto run = [&](std::size_t attributes, std::size_t size, const auto& screen) {
    const double tries = sets_among(attributes, size);
    const std::size_t inside = std::min(known, attributes);
    for (const auto& [from, end] : {std::pair(inside, attributes), {0, inside}}) {
      for (Lead& lead :
           best_of_all(world, screen(ScreenShare{world.rank(), world.size(), static_cast<int>(from),
                                                 static_cast<int>(end)}))) {
        for (int& member : lead.members) member = order[member];
        std::sort(lead.members.begin(), lead.members.end());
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
  run(gridded.size(), 2, [&](ScreenShare share) { return screen_on_grids(draw, places, share); });
  // Each size past three gets half the budget of the one before. That covers every set of a few attributes.
  double budget = loo::most_parity_sets;
  for (std::size_t size = 2, attributes = order.size(); size <= std::min(attributes, loo::most_set_size);
       ++size) {
    for (; size > 2 && sets_among(attributes, size) > budget;) --attributes;
    if (size > 3 && attributes < order.size()) break;
    run(attributes, size, [&](ScreenShare share) { return screen_by_parity(draw, halves, size, share); });
    if (size > 2) budget /= 2;
  }
  return sets;
}

}  // namespace roughcut
