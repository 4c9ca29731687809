#include "table/outline.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "disjoint_sets.hpp"
#include "random.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

constexpr std::size_t fewest_category_rows = 5;
constexpr std::uint8_t pooled = Outline::gap - 1;

constexpr std::size_t sketch_width = 64;
/// In fewer dimensions, or with fewer rows, chance alone puts rows close together.
constexpr std::size_t fewest_columns = 8;
constexpr std::size_t fewest_rows = 50;
constexpr std::size_t most_copies = 15;
/// Copies are nearer than this share of the distance to the next row.
constexpr double copy_ratio = 0.4;
/// That next row must be at least this share of the mean distance away.
constexpr double sparse_ratio = 0.25;
constexpr std::size_t probed_rows = 256;
constexpr double common_share = 0.05;

using Sketch = std::array<std::uint8_t, sketch_width>;

/// Each row's cells in the columns that vary most.
std::vector<Sketch> sketch_rows(std::span<const Outline> columns) {
  const std::size_t rows = columns.front().codes.size();
  // Scatters the categories, whose neighbouring codes mean nothing alike.
  const auto cell = [&](std::size_t place, std::size_t row) {
    return static_cast<std::uint8_t>(columns[place].codes[row] * (columns[place].ordered ? 1 : 97));
  };
  std::vector<std::pair<int, std::size_t>> by_variety;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    Random random(1);
    int differing = 0;
    for (std::size_t i = 0; i < probed_rows; ++i) {
      const std::uint8_t first = cell(place, random.below(rows));
      differing += first != cell(place, random.below(rows));
    }
    by_variety.emplace_back(-differing, place);
  }
  std::sort(by_variety.begin(), by_variety.end());
  std::vector<Sketch> sketches(rows);
  for (std::size_t i = 0; i < std::min(sketch_width, columns.size()); ++i) {
    for (std::size_t row = 0; row < rows; ++row) sketches[row][i] = cell(by_variety[i].second, row);
  }
  return sketches;
}

/// None if all of them are exact.
std::vector<std::uint32_t> copies_of(const std::vector<Sketch>& sketches, std::size_t row) {
  std::vector<std::pair<int, std::uint32_t>> nearest;
  std::int64_t total = 0;
  const Sketch own = sketches[row];
  for (std::uint32_t other = 0; other < sketches.size(); ++other) {
    int distance = 0;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < sketch_width; ++i) distance += std::abs(own[i] - sketches[other][i]);
    total += distance;
    if (other == row || (nearest.size() > most_copies && distance >= nearest.back().first)) continue;
    const std::pair entry(distance, other);
    nearest.insert(std::upper_bound(nearest.begin(), nearest.end(), entry), entry);
    nearest.resize(std::min(nearest.size(), most_copies + 1));
  }
  const double far = sparse_ratio * static_cast<double>(total) / static_cast<double>(sketches.size());
  std::vector<std::uint32_t> copies;
  for (std::size_t next = 1; next < nearest.size(); ++next) {
    copies.push_back(nearest[next - 1].second);
    const int within = nearest[next - 1].first;
    if (within > 0 && nearest[next].first >= far && within < copy_ratio * nearest[next].first) return copies;
  }
  return {};
}

}  // namespace

Outline outline_of(const Column& column, std::span<const std::uint32_t> rows) {
  std::vector<double> values;
  values.reserve(rows.size());
  for (const std::uint32_t row : rows) values.push_back(column.values[row]);
  const Ranking ranking = rank_values(values);
  if (column.type == ColumnType::numeric) {
    const double unit = Outline::gap / static_cast<double>(ranking.order.size());
    return {true, ranking.spread(rows.size(), Outline::gap, [&](std::size_t place) {
              return static_cast<std::uint8_t>((ranking.mid_rank(place) - 0.5) * unit);
            })};
  }
  std::vector<std::size_t> order(ranking.distinct.size());
  std::iota(order.begin(), order.end(), 0U);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return ranking.count(a) > ranking.count(b); });
  std::vector<std::uint8_t> codes(order.size(), pooled);
  for (std::uint8_t i = 0; i < pooled && i < order.size() && ranking.count(order[i]) >= fewest_category_rows;
       ++i)
    codes[order[i]] = i;
  return {false, ranking.spread(rows.size(), Outline::gap, [&](std::size_t place) { return codes[place]; })};
}

void group_near_copies(std::span<const Outline> columns, std::vector<std::int32_t>& groups) {
  const std::size_t rows = groups.size();
  if (columns.size() < fewest_columns || rows < fewest_rows) return;
  const std::vector<Sketch> sketches = sketch_rows(columns);
  const std::size_t probes = std::min(rows, probed_rows);
  const std::vector<std::uint32_t> order = Random(1).permutation(rows);
  std::size_t found = 0;
  for (std::size_t i = 0; i < probes; ++i) found += !copies_of(sketches, order[i]).empty();
  if (static_cast<double>(found) < common_share * static_cast<double>(probes)) return;

  std::vector<std::vector<std::uint32_t>> copies(rows);
#pragma omp parallel for schedule(dynamic, 64)
  for (std::size_t row = 0; row < rows; ++row) copies[row] = copies_of(sketches, row);
  DisjointSets sets(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const std::uint32_t copy : copies[row]) {
      const std::uint32_t a = sets.find(groups[row]);
      if (const std::uint32_t b = sets.find(groups[copy]); a != b) sets.join(a, b);
    }
  }
  std::vector<double> roots;
  roots.reserve(rows);
  for (const std::int32_t group : groups) roots.push_back(sets.find(group));
  groups = code_values(roots);
}

}  // namespace roughcut
