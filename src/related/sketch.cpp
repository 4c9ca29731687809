#include "related/sketch.hpp"

#include <algorithm>

#include "random.hpp"

namespace roughcut {
namespace {

/// Rows that stay in the cache while every column, or every probe, passes over them.
constexpr std::size_t stretch_rows = 1024;

}  // namespace

Sketches::Sketches(const std::vector<std::vector<std::uint8_t>>& columns)
    : rows_(columns.front().size()), gaps_(rows_.size()), width_(static_cast<int>(columns.size())) {
  for (std::size_t first = 0; first < rows_.size(); first += stretch_rows) {
    Sketch* stretch = &rows_[first];
    const std::size_t count = std::min(stretch_rows, rows_.size() - first);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const std::uint8_t* bytes = &columns[c][first];
      for (std::size_t i = 0; i < count; ++i) stretch[i][c] = bytes[i];
      std::uint32_t* gaps = &gaps_[first];
      for (std::size_t i = 0; i < count; ++i) gaps[i] |= bytes[i] == unknown ? 1U << c : 0;
    }
  }
}

std::vector<std::vector<Neighbour>> Sketches::nearest(std::span<const std::uint32_t> probes,
                                                      std::span<const std::uint32_t> among,
                                                      std::size_t count) const {
  std::vector<std::vector<Neighbour>> lists(probes.size());
  std::vector<std::int64_t> limits(probes.size(), std::int64_t{far} + 1);
  for (; !among.empty(); among = among.subspan(std::min(stretch_rows, among.size()))) {
    for (std::size_t p = 0; p < probes.size(); ++p) {
      const std::uint32_t own = probes[p];
      std::vector<Neighbour>& list = lists[p];
      std::int64_t limit = limits[p];
      for (const std::uint32_t row : among.first(std::min(stretch_rows, among.size()))) {
        int distance = least_distance(own, row);
        if (distance >= limit || row == own) continue;
        if (const int shared = shared_columns(own, row); shared < width_)
          distance = are_enough(shared) ? distance * width_ / shared : far;
        if (distance >= limit) continue;
        list.push_back({distance, row});
        if (list.size() < 2 * count) continue;
        std::nth_element(list.begin(), list.begin() + count - 1, list.end());
        list.resize(count);
        limit = list.back().distance;
      }
      limits[p] = limit;
    }
  }
  for (std::vector<Neighbour>& list : lists) {
    std::sort(list.begin(), list.end());
    list.resize(std::min(list.size(), count));
  }
  return lists;
}

std::vector<std::span<const std::uint32_t>> Sketches::cut(std::span<std::uint32_t> rows,
                                                          std::size_t block_rows, std::uint64_t seed) const {
  // A gap is taken for the middle of its column.
  const auto guessed = [&](std::uint32_t row) {
    Sketch sketch = rows_[row];
    for (std::uint8_t& byte : sketch) byte = byte == unknown ? unknown / 2 : byte;
    return sketch;
  };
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
    const Sketch a = guessed(part[random.below(part.size())]);
    const Sketch b = guessed(part[random.below(part.size())]);
    const auto place_of = [&](std::uint32_t row) {
      const Sketch sketch = guessed(row);
      int place = 0;
      for (std::size_t c = 0; c < a.size(); ++c) place += (a[c] - b[c]) * sketch[c];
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

}  // namespace roughcut
