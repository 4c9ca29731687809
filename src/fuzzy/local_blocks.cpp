#include "fuzzy/local_blocks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "default_method.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

class Splitter {
 public:
  Splitter(const RowSample& sample, std::span<const WeightedSplit> attributes)
      : block_of(sample.rows.size()),
        sample_(sample),
        attributes_(attributes),
        group_rows_(count_codes(sample.scoring.groups)) {}

  std::vector<std::uint32_t> block_of;

  /// Puts `rows`, which are in seeded order, into so many blocks from `first_block` on. `spare` is as long.
  void split(std::span<std::uint32_t> rows, std::span<std::uint32_t> spare, std::size_t first_block,
             std::size_t blocks) {
    if (blocks == 1) {
      for (const std::uint32_t row : rows) block_of[row] = first_block;
      return;
    }
    const std::size_t low = rows.size() * (blocks / 2) / blocks;
    for (const SplitAttribute* attribute : least_alike_first(rows)) {
      cut(rows, attribute->quantiles, low, spare);
      if (!mixes_groups(spare.first(low), rows) || !mixes_groups(spare.subspan(low), rows)) continue;
      std::swap(rows, spare);
      break;
    }
    split(rows.first(low), spare.first(low), first_block, blocks / 2);
    split(rows.subspan(low), spare.subspan(low), first_block + blocks / 2, blocks - blocks / 2);
  }

 private:
  /// By weight × the mean of 1 − similarity over some pairs. Those on which all are alike are left out.
  std::vector<const SplitAttribute*> least_alike_first(std::span<const std::uint32_t> rows) const {
    const std::size_t pairs = std::min(loo::probed_pairs, rows.size() / 2);
    const std::size_t stride = rows.size() / 2 / pairs;
    std::vector<std::pair<double, std::size_t>> alike;
    for (std::size_t a = 0; a < attributes_.size(); ++a) {
      const std::vector<double>& at = attributes_[a].attribute->positions;
      double unlike = 0;
      for (std::size_t i = 0; i < pairs; ++i) {
        const double distance = std::abs(at[rows[i * stride]] - at[rows[rows.size() - 1 - i * stride]]);
        if (distance > 0) unlike += 1 - sample_.scoring.relation.similarity(distance);
      }
      if (unlike > 0) alike.emplace_back(-unlike * attributes_[a].weight, a);
    }
    std::sort(alike.begin(), alike.end());
    std::vector<const SplitAttribute*> order;
    order.reserve(alike.size());
    for (const auto& one : alike) order.push_back(attributes_[one.second].attribute);
    return order;
  }

  /// Copies the `low` rows of the least quantiles to the front of `to` and the rest behind, each in order.
  static void cut(std::span<const std::uint32_t> rows, const std::vector<std::uint8_t>& quantiles,
                  std::size_t low, std::span<std::uint32_t> to) {
    std::array<std::uint32_t, 256> counts{};
    for (const std::uint32_t row : rows) ++counts[quantiles[row]];
    std::size_t median = 0;
    std::size_t ties_wanted = low;
    for (; counts[median] < ties_wanted; ++median) ties_wanted -= counts[median];
    std::size_t front = 0;
    std::size_t back = low;
    // Arithmetic, since a branch would be a coin toss.
    for (const std::uint32_t row : rows) {
      const auto tie = static_cast<std::size_t>(quantiles[row] == median) & std::size_t{ties_wanted > 0};
      const std::size_t is_low = std::size_t{quantiles[row] < median} | tie;
      to[back + is_low * (front - back)] = row;
      ties_wanted -= tie;
      front += is_low;
      back += 1 - is_low;
    }
  }

  /// Rows of one group say nothing of each other, so a part must not be left with a handful of groups.
  bool mixes_groups(std::span<const std::uint32_t> part, std::span<const std::uint32_t> whole) {
    const std::size_t repeats = block_of.size() - group_rows_.size();
    if (static_cast<double>(repeats + 1) * 2 * loo::class_rows_a_block <= static_cast<double>(part.size()))
      return true;
    const double groups = effective_groups(part);
    return groups >= 2 * loo::class_rows_a_block || groups >= 0.75 * effective_groups(whole);
  }

  /// (Σ size)² / Σ size², which counts the groups as if they were equally large.
  double effective_groups(std::span<const std::uint32_t> rows) {
    std::size_t squares = 0;
    for (const std::uint32_t row : rows) squares += 2 * group_rows_[sample_.scoring.groups[row]]++ + 1;
    for (const std::uint32_t row : rows) group_rows_[sample_.scoring.groups[row]] = 0;
    return std::pow(rows.size(), 2) / static_cast<double>(squares);
  }

  const RowSample& sample_;
  std::span<const WeightedSplit> attributes_;
  /// A counter for each group, at 0 between calls.
  std::vector<std::uint32_t> group_rows_;
};

}  // namespace

SplitAttribute::SplitAttribute(std::vector<double> given) : positions(std::move(given)) {
  const Ranking ranking = rank_values(positions);
  quantiles = ranking.spread(positions.size(), std::uint8_t{255}, [&](std::size_t place) {
    return static_cast<std::uint8_t>(255 * (ranking.mid_rank(place) - 0.5) /
                                     static_cast<double>(ranking.order.size()));
  });
}

std::vector<LocalBlock> split_into_blocks(const RowSample& sample, std::span<const WeightedSplit> attributes,
                                          std::size_t block_rows) {
  std::vector<std::uint32_t> rows = sample.shuffled;
  std::vector<std::uint32_t> spare(rows.size());
  std::vector<LocalBlock> blocks((rows.size() + block_rows - 1) / block_rows);
  Splitter splitter(sample, attributes);
  splitter.split(rows, spare, 0, blocks.size());
  for (LocalBlock& block : blocks) block.reserve(rows.size() / blocks.size() + 1);
  for (std::uint32_t row = 0; row < rows.size(); ++row) blocks[splitter.block_of[row]].push_back(row);
  return blocks;
}

}  // namespace roughcut
