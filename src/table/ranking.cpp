#include "table/ranking.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <bit>

#include "table/column.hpp"

namespace roughcut {

Ranking rank_values(std::span<const double> values) {
  // 128-bit keys: the value's bits, turned so that they sort as the number does, above the row.
  std::vector<hwy::uint128_t> keys;
  keys.reserve(values.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (is_missing(values[row])) continue;
    const auto bits = std::bit_cast<std::uint64_t>(values[row] + 0.0);
    keys.push_back({row, (bits >> 63) != 0 ? ~bits : bits | (std::uint64_t{1} << 63)});
  }
  if (!keys.empty()) hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());

  Ranking ranking;
  ranking.order.resize(keys.size());
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    ranking.order[i] = static_cast<std::uint32_t>(keys[i].lo);
    if (i > 0 && keys[i].hi == keys[i - 1].hi) continue;
    const std::uint64_t key = keys[i].hi;
    ranking.distinct.push_back(
        std::bit_cast<double>((key >> 63) != 0 ? key ^ (std::uint64_t{1} << 63) : ~key));
    ranking.starts.push_back(i);
  }
  ranking.starts.push_back(static_cast<std::uint32_t>(keys.size()));
  return ranking;
}

std::vector<std::int32_t> code_values(std::span<const double> values) {
  const Ranking ranking = rank_values(values);
  const auto places = static_cast<std::int32_t>(ranking.distinct.size());
  std::vector<std::int32_t> codes = ranking.spread(
      values.size(), places, [](std::size_t place) { return static_cast<std::int32_t>(place); });
  std::vector<std::int32_t> code_of(places + 1, -1);
  std::int32_t next = 0;
  for (std::int32_t& code : codes) {
    if (code_of[code] < 0) code_of[code] = next++;
    code = code_of[code];
  }
  return codes;
}

std::vector<std::int32_t> equal_frequency_bins(const Ranking& ranking, int bins) {
  std::vector<std::int32_t> intervals;
  std::int32_t interval = -1;
  std::int64_t last_share = -1;
  for (std::size_t place = 0; place < ranking.distinct.size(); ++place) {
    const auto share = static_cast<std::int64_t>((ranking.mid_rank(place) - 0.5) * bins /
                                                 static_cast<double>(ranking.order.size()));
    if (share != last_share) ++interval;
    last_share = share;
    intervals.push_back(interval);
  }
  return intervals;
}

}  // namespace roughcut
