#include "table/entities.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "default_method.hpp"
#include "random.hpp"
#include "table/agreement.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

/// For each row, the place of the first with the same key.
using Key = std::vector<std::uint32_t>;

/// The chance that two different rows have the same key.
double match_chance(const Key& key) {
  std::vector<std::uint32_t> seen(key.size());
  std::size_t pairs = 0;
  for (const std::uint32_t first : key) pairs += seen[first]++;
  const auto rows = static_cast<double>(key.size());
  return static_cast<double>(pairs) / (rows * (rows - 1) / 2);
}

/// Each row with the one before it of the same key. A key that many rows have, such as a gap, is no entity's.
RowPairs matching_pairs(const Key& key) {
  std::vector<std::uint32_t> rows(key.size());
  for (const std::uint32_t first : key) ++rows[first];
  std::vector<std::uint32_t> latest(key.size());
  RowPairs pairs;
  for (std::uint32_t row = 0; row < key.size(); ++row) {
    if (key[row] != row && rows[key[row]] * loo::fewest_groups <= 2 * key.size())
      pairs.emplace_back(latest[key[row]], row);
    latest[key[row]] = row;
  }
  return pairs;
}

class EntitySearch {
 public:
  explicit EntitySearch(const std::vector<SampledColumn>& columns) : columns_(columns) {
    for (std::size_t c = 0; c < columns.size(); ++c) chances.push_back(match_chance(key_of(c)));
  }

  std::vector<double> chances;

  /// Starts from the rows that match on one column, and requires a match on the column that they most often
  /// share, and so on, until they share many more for free. Leaves the last `pairs`.
  std::vector<std::size_t> refine(std::size_t start, RowPairs& pairs) const {
    for (Key key = key_of(start); (pairs = matching_pairs(key)).size() >= loo::fewest_groups;) {
      RowPairs probed;
      for (std::size_t i = 0; i < pairs.size(); i += 1 + pairs.size() / loo::probed_entity_pairs)
        probed.push_back(pairs[i]);
      std::vector<std::size_t> fixed;
      std::size_t next = 0;
      double next_z = 0;
      for (std::size_t c = 0; c < columns_.size(); ++c) {
        const auto count = static_cast<double>(probed.size());
        const double share = static_cast<double>(std::count_if(probed.begin(), probed.end(),
                                                               [&](const auto& pair) {
                                                                 return columns_[c][pair.first].first_equal ==
                                                                        columns_[c][pair.second].first_equal;
                                                               })) /
                             count;
        const double z = (share - chances[c]) * count / std::sqrt(count * chances[c] * (1 - chances[c]) + 1);
        if (1 - share <= (1 - loo::fixed_share) * (1 - chances[c])) {
          fixed.push_back(c);
        } else if (z > next_z) {
          next = c;
          next_z = z;
        }
      }
      // The sample's keys, or those that it seems to be drawn from.
      double keys = 0;
      for (std::size_t row = 0; row < key.size(); ++row) keys += key[row] == row ? 1 : 0;
      keys = std::max(keys, 1 / match_chance(key));
      if (surprise_of(fixed) >= std::log2(keys) + loo::entity_surprise) return fixed;
      if (next_z < loo::related_z) break;
      std::vector<std::uint64_t> hashes(key.size());
      for (std::size_t row = 0; row < key.size(); ++row)
        hashes[row] = mix_bits(std::uint64_t{key[row]} << 32 | columns_[next][row].first_equal);
      key = first_equals(hashes);
    }
    return {};
  }

 private:
  Key key_of(std::size_t column) const {
    Key key(columns_[column].size());
    for (std::size_t row = 0; row < key.size(); ++row) key[row] = columns_[column][row].first_equal;
    return key;
  }

  /// −log₂ of the chance of a match on all of these. Each counts less what the two most telling before it
  /// give away, and not at all if it follows one, as a price in another currency does.
  double surprise_of(const std::vector<std::size_t>& fixed) const {
    std::vector<std::vector<std::uint8_t>> counted;
    double surprise = 0;
    for (const std::size_t c : fixed) {
      std::vector<std::uint8_t> places;
      for (const SampledCell& cell : columns_[c]) places.push_back(cell.place);
      const auto follows = [&](const auto& other) {
        return resemblance(places, other, true) > loo::copy_share;
      };
      if (std::any_of(counted.begin(), counted.end(), follows)) continue;
      std::vector<double> known{0, 0};
      for (const auto& other : counted) known.push_back(mutual_information(places, other));
      std::sort(known.rbegin(), known.rend());
      surprise += std::max(0.0, -std::log2(chances[c]) - known[0] - known[1]);
      counted.push_back(std::move(places));
    }
    return surprise;
  }

  const std::vector<SampledColumn>& columns_;
};

}  // namespace

std::vector<std::size_t> find_fixed_columns(const std::vector<SampledColumn>& columns,
                                            std::span<const double> target, bool target_is_ordered) {
  const EntitySearch search(columns);
  std::vector<std::size_t> starts(columns.size());
  std::iota(starts.begin(), starts.end(), 0U);
  std::stable_sort(starts.begin(), starts.end(),
                   [&](std::size_t a, std::size_t b) { return search.chances[a] < search.chances[b]; });
  std::size_t tried = 0;
  RowPairs pairs;
  for (const std::size_t start : starts) {
    // Entities of two rows each give a column this chance, and one with less varies within them.
    if (search.chances[start] * std::pow(target.size(), 2) / 2 < loo::fewest_groups) continue;
    if (++tried > loo::entity_starts) break;
    std::vector<std::size_t> fixed = search.refine(start, pairs);
    if (!fixed.empty() && agreement(target, target_is_ordered, pairs) >=
                              std::max(loo::least_agreement, loo::related_z / std::sqrt(pairs.size())))
      return fixed;
  }
  return {};
}

}  // namespace roughcut
