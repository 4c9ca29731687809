#include "related/entities.hpp"

#include <algorithm>
#include <cmath>

#include "default_method.hpp"
#include "random.hpp"
#include "table/agreement.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

/// For each row, the place of the first with the same key.
using Key = std::vector<std::uint32_t>;
using Places = std::vector<std::size_t>;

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
  explicit EntitySearch(const std::vector<SampledColumn>& columns)
      : columns_(columns), keys_by_row_(columns.size() * columns.front().size()) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      double known = 0;
      for (std::size_t row = 0; row < columns[c].size(); ++row) {
        keys_by_row_[row * columns.size() + c] = columns[c][row].first_equal;
        known += columns[c][row].first_equal != stray_gap ? 1 / static_cast<double>(columns[c].size()) : 0;
      }
      chances_.push_back(std::min(1.0, match_chance(key_of(c)) / (known * known + 1e-9)));
    }
  }

  /// The columns to start from: those that repeat least, those whose matching rows most surely match on many
  /// others, and several together of those that have few values.
  std::vector<Places> starts() const {
    std::vector<Places> starts(1);
    double chance = 1;
    std::vector<std::pair<double, std::size_t>> by_chance;
    std::vector<std::pair<double, std::size_t>> by_ties;
    for (std::size_t start = 0; start < columns_.size(); ++start) {
      const RowPairs pairs = matching_pairs(key_of(start));
      if (pairs.size() < loo::fewest_groups) {
        if (chances_[start] * loo::fewest_groups < 1 || starts.size() > loo::entity_starts) continue;
        starts.back().push_back(start);
        chance *= chances_[start];
        if (chance > loo::start_chance) continue;
        starts.emplace_back();
        chance = 1;
        continue;
      }
      double ties = 0;
      for (const Match& match : matches_of(pairs))
        ties += std::clamp(match.z - loo::least_z, 0.0, loo::related_z);
      by_chance.emplace_back(chances_[start], start);
      by_ties.emplace_back(-ties, start);
    }
    std::sort(by_chance.begin(), by_chance.end());
    std::sort(by_ties.begin(), by_ties.end());
    if (starts.back().empty()) starts.pop_back();
    for (std::size_t i = 0; i < std::min(loo::entity_starts, by_chance.size()); ++i) {
      for (const Places& start : {Places{by_chance[i].second}, Places{by_ties[i].second}}) {
        if (std::count(starts.begin(), starts.end(), start) == 0) starts.push_back(start);
      }
    }
    return starts;
  }

  /// Starts from the rows that match on some columns, and requires a match on the column that they most often
  /// share, and so on, until they share many more for free, and `agree` on the target.
  template <class Agree>
  std::vector<std::size_t> refine(const Places& start, const Agree& agree) const {
    RowPairs pairs;
    Places keyed = start;
    for (Key key = key_of_all(start); (pairs = matching_pairs(key)).size() >= loo::fewest_groups;) {
      const std::vector<Match> matches = matches_of(pairs);
      std::vector<std::size_t> fixed;
      std::size_t next = 0;
      double next_z = 0;
      for (std::size_t c = 0; c < columns_.size(); ++c) {
        if (1 - matches[c].share <= (1 - loo::fixed_share) * (1 - chances_[c])) {
          fixed.push_back(c);
        } else if (matches[c].z > next_z) {
          next = c;
          next_z = matches[c].z;
        }
      }
      // The sample's keys, or those that it seems to be drawn from.
      const Key filled = without_gaps(key, keyed);
      double keys = 0;
      for (std::size_t row = 0; row < filled.size(); ++row) keys += filled[row] == row ? 1 : 0;
      keys = std::max(keys, 1 / match_chance(filled));
      if (tell_apart(fixed, std::log2(keys) + loo::entity_surprise))
        return agree(pairs, loo::least_agreement) ? without_varying(fixed, start) : Places();
      if (agree(pairs, loo::close_agreement) &&
          tell_apart(fixed, std::log2(keys) + loo::least_entity_surprise))
        return without_varying(fixed, start);
      if (next_z < loo::related_z) break;
      key = joined(key, next);
      keyed.push_back(next);
    }
    return {};
  }

 private:
  /// The share of some pairs that match on a column, and how far that stands above chance.
  struct Match {
    double share;
    double z;
  };

  std::vector<Match> matches_of(const RowPairs& pairs) const {
    const std::size_t width = columns_.size();
    std::vector<std::int32_t> matching(width);
    std::vector<std::int32_t> known(width);
    for (std::size_t i = 0; i < pairs.size(); i += 1 + pairs.size() / loo::probed_entity_pairs) {
      const std::uint32_t* first = &keys_by_row_[pairs[i].first * width];
      const std::uint32_t* second = &keys_by_row_[pairs[i].second * width];
#pragma omp simd
      for (std::size_t c = 0; c < width; ++c) {
        const int are_known = (first[c] != stray_gap ? 1 : 0) & (second[c] != stray_gap ? 1 : 0);
        known[c] += are_known;
        matching[c] += first[c] == second[c] ? are_known : 0;
      }
    }
    std::vector<Match> matches;
    matches.reserve(width);
    for (std::size_t c = 0; c < width; ++c) {
      const double count = std::max(1, known[c]);
      const double expected = count * chances_[c];
      matches.push_back(
          {matching[c] / count, (matching[c] - expected) / std::sqrt(expected * (1 - chances_[c]) + 1)});
    }
    return matches;
  }

  Key key_of(std::size_t column) const {
    Key key(columns_[column].size());
    // A gap comes out as the row's own place, so it matches no other.
    for (std::uint32_t row = 0; row < key.size(); ++row)
      key[row] = std::min(row, columns_[column][row].first_equal);
    return key;
  }

  Key joined(const Key& key, std::size_t column) const {
    const Key other = key_of(column);
    std::vector<std::uint64_t> hashes(key.size());
    for (std::size_t row = 0; row < key.size(); ++row)
      hashes[row] = mix_bits(std::uint64_t{key[row]} << 32 | other[row]);
    return first_equals(hashes);
  }

  /// The keys of just the rows that have all of these columns.
  Key without_gaps(const Key& key, const Places& places) const {
    std::vector<std::uint64_t> hashes;
    for (std::size_t row = 0; row < key.size(); ++row) {
      const auto is_gap = [&](std::size_t c) { return columns_[c][row].first_equal == stray_gap; };
      if (std::none_of(places.begin(), places.end(), is_gap)) hashes.push_back(mix_bits(key[row]));
    }
    return first_equals(hashes);
  }

  Key key_of_all(const Places& places) const {
    Key key = key_of(places.front());
    for (const std::size_t column : std::span(places).subspan(1)) key = joined(key, column);
    return key;
  }

  /// Of several columns that were started from, one may match only because it had to.
  Places without_varying(Places fixed, const Places& start) const {
    for (const std::size_t column : start) {
      Places others = fixed;
      std::erase(others, column);
      if (start.size() == 1 || others.empty()) break;
      const RowPairs pairs = matching_pairs(key_of_all(others));
      if (!pairs.empty() && 2 * matches_of(pairs)[column].share < 1 + chances_[column]) fixed = others;
    }
    return fixed;
  }

  /// Whether −log₂ of the chance of a match on all of these reaches `enough`. Each counts less what the two
  /// most telling before it give away, and not at all if it follows one, as a price in another currency does.
  bool tell_apart(const std::vector<std::size_t>& fixed, double enough) const {
    double at_most = 0;
    for (const std::size_t c : fixed) at_most -= std::log2(chances_[c]);
    std::vector<std::vector<std::uint8_t>> counted;
    double surprise = 0;
    for (const std::size_t c : fixed) {
      if (surprise >= enough || surprise + at_most < enough) break;
      at_most += std::log2(chances_[c]);
      std::vector<std::uint8_t> places;
      for (const SampledCell& cell : columns_[c]) places.push_back(cell.place);
      const auto follows = [&](const auto& other) {
        return resemblance(places, other, true) > loo::copy_share;
      };
      if (std::any_of(counted.begin(), counted.end(), follows)) continue;
      std::vector<double> known{0, 0};
      for (const auto& other : counted) known.push_back(mutual_information(places, other));
      std::sort(known.rbegin(), known.rend());
      surprise += std::max(0.0, -std::log2(chances_[c]) - known[0] - known[1]);
      counted.push_back(std::move(places));
    }
    return surprise >= enough;
  }

  const std::vector<SampledColumn>& columns_;
  std::vector<std::uint32_t> keys_by_row_;
  std::vector<double> chances_;
};

}  // namespace

std::vector<std::size_t> find_fixed_columns(const std::vector<SampledColumn>& columns,
                                            std::span<const double> target, bool target_is_ordered) {
  if (columns.empty()) return {};
  const auto agree = [&](const RowPairs& pairs, double least) {
    return agreement(target, target_is_ordered, pairs) >=
           std::max(least, loo::related_z / std::sqrt(pairs.size()));
  };
  const EntitySearch search(columns);
  for (const Places& start : search.starts()) {
    std::vector<std::size_t> fixed = search.refine(start, agree);
    if (!fixed.empty()) return fixed;
  }
  return {};
}

}  // namespace roughcut
