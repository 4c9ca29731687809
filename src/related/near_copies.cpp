#include "related/near_copies.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "disjoint_sets.hpp"
#include "table/ranking.hpp"

namespace roughcut {

std::optional<int> copy_radius(const Probes& probes, double finest, int widest, double share) {
  const auto count = static_cast<double>(probes.rows.size());
  std::optional<int> best;
  auto most_clear = static_cast<std::size_t>(std::ceil(share * count));
  for (int radius = 0; radius <= widest; radius += 1 + radius / 8) {
    double within = 1e-9;
    std::vector<int> beyond;
    for (const std::vector<Neighbour>& list : probes.nearest) {
      const auto next = std::upper_bound(list.begin(), list.end(), Neighbour{radius, ~0U});
      within += static_cast<double>(next - list.begin()) / count;
      if (next != list.begin()) beyond.push_back(next == list.end() ? 0 : next->distance);
    }
    // Unrelated rows that have μ others within r expect μ (ρ^d − 1) more within ρ r, in d dimensions.
    const double ratio = std::clamp(std::pow(1 + loo::rows_missed / within, 1 / loo::least_dimension),
                                    loo::least_copy_ratio, loo::copy_ratio);
    const double clear_to = std::max(ratio * radius, loo::copy_ratio * finest);
    const std::size_t clear =
        std::count_if(beyond.begin(), beyond.end(), [&](int distance) { return distance > clear_to; });
    // Of radii that do equally well the widest is taken, for the copies that no probe met.
    if (clear < most_clear ||
        static_cast<double>(clear) < loo::clear_share * static_cast<double>(beyond.size()))
      continue;
    most_clear = clear;
    best = radius;
  }
  return best;
}

bool are_crowded(const Sketches& sketches, const Probes& probes, int radius) {
  int lead = 0;
  for (std::size_t p = 0; p < probes.rows.size(); ++p) {
    const std::vector<Neighbour>& list = probes.nearest[p];
    if (list.empty() || list.front().distance > radius) continue;
    const Sketch& own = sketches[probes.rows[p]];
    const auto differ = [](std::uint8_t a, std::uint8_t b) {
      return a != b && std::max(a, b) != Sketches::unknown;
    };
    const auto is_one_off = [&](const Neighbour& other) {
      return other.distance > radius &&
             std::inner_product(own.begin(), own.end(), sketches[other.row].begin(), 0, std::plus(),
                                differ) == 1;
    };
    lead += std::any_of(list.begin(), list.end(), is_one_off) ? 1 : -1;
  }
  return lead > 0;
}

std::vector<std::size_t> closest_columns(const Sketches& sketches, const Probes& probes,
                                         std::vector<std::size_t> columns) {
  // A column's closeness is the mean of ln (1 + |a − b|) between a probe and another's neighbours, less that
  // with its own. The k-th nearest counts 1 / k.
  std::array<float, 256> logs{};
  for (std::size_t i = 0; i < logs.size(); ++i) logs[i] = static_cast<float>(std::log1p(i));
  std::array<double, loo::sketch_columns> closeness{};
  double weights = 0;
  for (std::size_t p = 0; p < probes.rows.size(); ++p) {
    const Sketch& own = sketches[probes.rows[p]];
    const Sketch& stranger = sketches[probes.rows[(p + probes.rows.size() / 2) % probes.rows.size()]];
    double k = 0;
    for (const Neighbour& one : probes.nearest[p]) {
      const Sketch& near = sketches[one.row];
      const double weight = 1 / ++k;
      weights += weight;
      for (const std::size_t c : columns) {
        if (std::max({own[c], near[c], stranger[c]}) == Sketches::unknown) continue;
        closeness[c] += weight * (logs[std::abs(stranger[c] - near[c])] - logs[std::abs(own[c] - near[c])]);
      }
    }
  }
  std::stable_sort(columns.begin(), columns.end(),
                   [&](std::size_t a, std::size_t b) { return closeness[a] > closeness[b]; });
  std::size_t kept = columns.size();
  double widest_step = loo::closeness_step * weights;
  for (std::size_t i = 2; i < columns.size(); ++i) {
    const double step = closeness[columns[i - 1]] - closeness[columns[i]];
    if (step > widest_step) std::tie(kept, widest_step) = std::pair(i, step);
  }
  columns.resize(kept);
  std::sort(columns.begin(), columns.end());
  return columns;
}

std::vector<std::int32_t> join_near_copies(const Sketches& sketches, int radius) {
  std::vector<std::uint32_t> rows(sketches.size());
  std::iota(rows.begin(), rows.end(), 0U);
  DisjointSets sets(rows.size());
  // A row with many gaps is near several sets, and would chain them. It joins just the row that shares the
  // most columns with it, and only if it has joined no other.
  struct Match {
    int shared = 0;
    std::uint32_t row = 0;
  };
  std::vector<Match> matches(rows.size());
  std::size_t all_found = 0;
  for (std::uint64_t cut = 0;; ++cut) {
    std::size_t found = 0;
    for (const auto block : sketches.cut(rows, loo::fewest_block_rows, cut)) {
      for (std::size_t i = 1; i < block.size(); ++i) {
        for (const std::uint32_t other : block.first(i)) {
          const int distance = sketches.least_distance(block[i], other);
          if (distance > radius) continue;
          const int shared = sketches.shared_columns(block[i], other);
          if (distance * sketches.width() > radius * shared) continue;
          if (sketches.are_enough(shared)) {
            found += sets.unite(block[i], other) ? 1 : 0;
            continue;
          }
          for (const auto& [a, b] : {std::pair(block[i], other), {other, block[i]}}) {
            if (shared > matches[a].shared) matches[a] = {shared, b};
          }
        }
      }
    }
    all_found += found;
    if (static_cast<double>(found) <= loo::missed_share * static_cast<double>(all_found)) break;
  }
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    if (sets.size(sets.find(row)) > 1 || 3 * matches[row].shared < sketches.width()) matches[row].row = row;
  }
  for (std::uint32_t row = 0; row < rows.size(); ++row) sets.unite(row, matches[row].row);
  std::vector<double> leaders(rows.size());
  for (std::uint32_t row = 0; row < rows.size(); ++row) leaders[row] = sets.find(row);
  return code_values(leaders);
}

}  // namespace roughcut
