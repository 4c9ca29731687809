#include "table/near_copies.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "disjoint_sets.hpp"
#include "random.hpp"

namespace roughcut {
namespace {

/// Rows that stay in the cache while every column, or every probe, passes over them.
constexpr std::size_t stretch_rows = 1024;

}  // namespace

std::vector<Sketch> sketch_rows(const std::vector<std::vector<std::uint8_t>>& columns) {
  std::vector<Sketch> sketches(columns.front().size());
  for (std::size_t first = 0; first < sketches.size(); first += stretch_rows) {
    Sketch* stretch = &sketches[first];
    const std::size_t count = std::min(stretch_rows, sketches.size() - first);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const std::uint8_t* bytes = &columns[c][first];
      for (std::size_t i = 0; i < count; ++i) stretch[i][c] = bytes[i];
    }
  }
  return sketches;
}

std::vector<std::vector<Neighbour>> nearest_rows(const std::vector<Sketch>& sketches,
                                                 std::span<const std::uint32_t> probes,
                                                 std::span<const std::uint32_t> among, std::size_t count) {
  std::vector<std::vector<Neighbour>> nearest(probes.size());
  std::vector<int> limits(probes.size(), std::numeric_limits<int>::max());
  for (; !among.empty(); among = among.subspan(std::min(stretch_rows, among.size()))) {
    for (std::size_t p = 0; p < probes.size(); ++p) {
      const Sketch own = sketches[probes[p]];
      std::vector<Neighbour>& list = nearest[p];
      int limit = limits[p];
      for (const std::uint32_t row : among.first(std::min(stretch_rows, among.size()))) {
        const int distance = distance_between(own, sketches[row]);
        if (distance >= limit || row == probes[p]) continue;
        list.push_back({distance, row});
        if (list.size() < 2 * count) continue;
        std::nth_element(list.begin(), list.begin() + count - 1, list.end());
        list.resize(count);
        limit = list.back().distance;
      }
      limits[p] = limit;
    }
  }
  for (std::vector<Neighbour>& list : nearest) {
    std::sort(list.begin(), list.end());
    list.resize(std::min(list.size(), count));
  }
  return nearest;
}

std::optional<int> copy_radius(const std::vector<std::vector<Neighbour>>& probes, int widest, double share) {
  std::optional<int> best;
  auto most_clear = static_cast<std::size_t>(std::ceil(share * static_cast<double>(probes.size())));
  for (int radius = 0; radius <= widest; radius += 1 + radius / 8) {
    // Sketches a quantile apart are as near as can be told.
    const double clear_to = loo::copy_ratio * std::max<double>(radius, 255.0 / loo::quantiles);
    std::size_t near = 0;
    std::size_t clear = 0;
    for (const std::vector<Neighbour>& list : probes) {
      if (list.empty() || list.front().distance > radius) continue;
      const auto next = std::upper_bound(list.begin(), list.end(), Neighbour{radius, ~0U});
      ++near;
      clear += next != list.end() && next->distance > clear_to ? 1 : 0;
    }
    // Of radii that do equally well the widest is taken, for the copies that no probe met.
    if (clear < most_clear || static_cast<double>(clear) < loo::clear_share * static_cast<double>(near))
      continue;
    most_clear = clear;
    best = radius;
  }
  return best;
}

bool are_crowded(const std::vector<Sketch>& sketches, std::span<const std::uint32_t> probes,
                 const std::vector<std::vector<Neighbour>>& nearest, int radius) {
  int lead = 0;
  for (std::size_t p = 0; p < probes.size(); ++p) {
    if (nearest[p].empty() || nearest[p].front().distance > radius) continue;
    const Sketch& own = sketches[probes[p]];
    const auto is_one_off = [&](const Neighbour& other) {
      return other.distance > radius &&
             std::inner_product(own.begin(), own.end(), sketches[other.row].begin(), 0, std::plus(),
                                std::not_equal_to()) == 1;
    };
    lead += std::any_of(nearest[p].begin(), nearest[p].end(), is_one_off) ? 1 : -1;
  }
  return lead > 0;
}

std::vector<std::span<const std::uint32_t>> cut_by_sketch(const std::vector<Sketch>& sketches,
                                                          std::span<std::uint32_t> rows,
                                                          std::size_t block_rows, std::uint64_t seed) {
  std::vector<std::span<const std::uint32_t>> blocks;
  Random random(seed);
  for (std::vector open{rows}; !open.empty();) {
    const std::span<std::uint32_t> part = open.back();
    open.pop_back();
    if (part.size() <= block_rows) {
      blocks.emplace_back(part);
      continue;
    }
    // Along the line between two of the rows, which follows whichever columns still vary among them.
    const Sketch a = sketches[part[random.below(part.size())]];
    const Sketch b = sketches[part[random.below(part.size())]];
    const auto place_of = [&](std::uint32_t row) {
      int place = 0;
      for (std::size_t c = 0; c < a.size(); ++c) place += (a[c] - b[c]) * sketches[row][c];
      return std::pair(place, row);
    };
    std::vector<std::pair<int, std::uint32_t>> places(part.size());
    std::transform(part.begin(), part.end(), places.begin(), place_of);
    std::nth_element(places.begin(), places.begin() + part.size() / 2, places.end());
    // Stable, so that the blocks do not depend on the standard library.
    std::stable_partition(part.begin(), part.end(),
                          [&](std::uint32_t row) { return place_of(row) < places[part.size() / 2]; });
    open.insert(open.end(), {part.first(part.size() / 2), part.subspan(part.size() / 2)});
  }
  return blocks;
}

std::vector<double> join_near_copies(const std::vector<Sketch>& sketches, int radius) {
  std::vector<std::uint32_t> rows(sketches.size());
  std::iota(rows.begin(), rows.end(), 0U);
  DisjointSets sets(rows.size());
  std::size_t all_joined = 0;
  for (std::uint64_t cut = 0;; ++cut) {
    std::size_t joined = 0;
    for (const auto block : cut_by_sketch(sketches, rows, loo::fewest_block_rows, cut)) {
      for (std::size_t i = 1; i < block.size(); ++i) {
        const Sketch own = sketches[block[i]];
        for (const std::uint32_t other : block.first(i)) {
          if (distance_between(own, sketches[other]) > radius) continue;
          const std::uint32_t a = sets.find(block[i]);
          if (const std::uint32_t b = sets.find(other); a != b) {
            sets.join(a, b);
            ++joined;
          }
        }
      }
    }
    all_joined += joined;
    if (static_cast<double>(joined) <= loo::missed_share * static_cast<double>(all_joined)) break;
  }
  std::vector<double> leaders(rows.size());
  for (std::uint32_t row = 0; row < rows.size(); ++row) leaders[row] = sets.find(row);
  return leaders;
}

}  // namespace roughcut
