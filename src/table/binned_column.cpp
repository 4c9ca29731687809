#include "table/binned_column.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>

#include "default_method.hpp"
#include "interleaved.hpp"
#include "random.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The known values among some of the cells, rising.
std::vector<double> some_values(const std::vector<double>& cells) {
  return sorted_values(
      at_rows(cells, spread_rows(cells.size(), std::min(cells.size(), loo::quantile_cells))));
}

/// The least value of each level but the first. A value that fills a quantile gets a level to itself, so a
/// rare value beside it is told apart even if no sorted cell has it.
std::vector<double> cuts_of(const std::vector<double>& sorted, std::size_t quantiles) {
  std::vector<double> shares;
  for (std::size_t i = 0; i < quantiles; ++i)
    shares.push_back(static_cast<double>(i) / static_cast<double>(quantiles));
  for (const double tail : loo::tails) shares.insert(shares.end(), {tail, 1 - tail});
  std::vector<double> cuts;
  for (const double share : shares) {
    if (sorted.empty()) break;
    cuts.push_back(sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size()))]);
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), cuts.back());
    if (static_cast<std::size_t>(end - first) > 1 + sorted.size() / quantiles)
      cuts.push_back(std::nextafter(cuts.back(), infinity));
  }
  std::sort(cuts.begin(), cuts.end());
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  return cuts;
}

BinnedColumn bin_numbers(const std::vector<double>& values, std::size_t quantiles) {
  std::vector<double> cuts = cuts_of(some_values(values), quantiles);
  const std::size_t gap = cuts.size() + 1;
  const std::size_t first_step = std::bit_ceil(gap) / 2;
  cuts.resize(2 * first_step, infinity);
  BinnedColumn binned{true, {}, std::vector<std::uint16_t>(values.size())};
  // Binary searches without branches, several at once so that their loads overlap.
  constexpr std::size_t together = 8;
  for (std::size_t first = 0; first < values.size(); first += together) {
    const std::size_t count = std::min(together, values.size() - first);
    std::array<double, together> cells{};
    std::array<std::size_t, together> codes{};
    for (std::size_t i = 0; i < together; ++i) cells[i] = values[first + (i < count ? i : 0)];
    for (std::size_t step = first_step; step > 0; step /= 2) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < together; ++i)
        codes[i] += step & -static_cast<std::size_t>(cells[i] >= cuts[codes[i] + step - 1]);
    }
    // A gap compares below every cut.
    for (std::size_t i = 0; i < count; ++i)
      binned.codes[first + i] = codes[i] + (gap & -static_cast<std::size_t>(is_missing(cells[i])));
  }
  binned.count_levels(gap + 1);
  return binned;
}

/// `category_of` gives a row's category, below `categories`, or that number for a gap.
template <class CategoryOf>
BinnedColumn bin_categories(std::size_t rows, std::size_t categories, const CategoryOf& category_of) {
  std::vector<std::uint32_t> own(rows);
  for (std::size_t row = 0; row < rows; ++row) own[row] = category_of(row);
  std::vector<std::uint32_t> counts(categories + 1);
  for (const std::uint32_t category : own) ++counts[category];
  std::vector<std::uint32_t> common;
  for (std::uint32_t category = 0; category < categories; ++category) {
    if (counts[category] >= loo::fewest_level_rows) common.push_back(category);
  }
  std::stable_sort(common.begin(), common.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return counts[a] > counts[b]; });
  common.resize(std::min<std::size_t>(common.size(), std::numeric_limits<std::uint16_t>::max() - 1));
  std::vector<std::uint16_t> level_of(categories, common.size());
  level_of.push_back(common.size() + 1);
  for (std::size_t level = 0; level < common.size(); ++level) level_of[common[level]] = level;
  BinnedColumn binned{false, std::vector<std::uint32_t>(common.size() + 3), std::vector<std::uint16_t>(rows)};
  for (std::size_t row = 0; row < rows; ++row) binned.codes[row] = level_of[own[row]];
  for (std::size_t category = 0; category <= categories; ++category)
    binned.starts[level_of[category] + 1] += counts[category];
  std::partial_sum(binned.starts.begin(), binned.starts.end(), binned.starts.begin());
  return binned;
}

/// The least and the most of the known values, if all are whole.
std::optional<std::pair<double, double>> range_if_whole(std::span<const double> values) {
  double least = infinity;
  double most = -infinity;
  for (std::size_t first = 0; first < values.size(); first += 1024) {
    const std::size_t end = std::min(values.size(), first + 1024);
    double fraction = 0;
    // Comparisons with a gap fail, and adding 2^52 rounds a smaller size to a whole number.
#pragma omp simd reduction(min : least) reduction(max : most, fraction)
    for (std::size_t row = first; row < end; ++row) {
      const double size = std::abs(values[row]);
      const double rest = std::abs(size + 0x1p52 - 0x1p52 - size);
      least = values[row] < least ? values[row] : least;
      most = values[row] > most ? values[row] : most;
      fraction = rest > fraction ? rest : fraction;
    }
    if (fraction > 0 && std::max(-least, most) < 0x1p52) return std::nullopt;
  }
  return std::pair(least, most);
}

}  // namespace

void BinnedColumn::count_levels(std::size_t levels) {
  std::vector<std::uint32_t> counts(counters_a_bin * levels);
  interleaved_count(
      codes.size(), [first = codes.data()](std::size_t row) { return first[row]; }, counts);
  starts.assign(1, 0);
  std::partial_sum(counts.begin(), counts.begin() + levels, std::back_inserter(starts));
}

BinnedColumn bin_column(const Column& column, std::size_t quantiles) {
  if (column.type == ColumnType::numeric) return bin_numbers(column.values, quantiles);
  const auto gap = static_cast<double>(column.levels.size());
  return bin_categories(column.values.size(), column.levels.size(), [&](std::size_t row) {
    // A comparison with a gap fails.
    return static_cast<std::int32_t>(column.values[row] < gap ? column.values[row] : gap);
  });
}

std::optional<BinnedColumn> bin_as_codes(const Column& column) {
  const std::vector<double>& values = column.values;
  if (column.type != ColumnType::numeric || column.quantity != Quantity::number) return std::nullopt;
  const std::optional<std::pair<double, double>> range = range_if_whole(values);
  if (!range) return std::nullopt;
  const double least = range->first;
  const double most = range->second;
  if (most - least < loo::fewest_intervals) return std::nullopt;
  BinnedColumn binned;
  if (most - least < static_cast<double>(values.size())) {
    const double gap = most - least + 1;
    binned = bin_categories(values.size(), static_cast<std::size_t>(gap), [&](std::size_t row) {
      return static_cast<std::int32_t>(values[row] - least < gap ? values[row] - least : gap);
    });
  } else {
    std::vector<std::uint64_t> hashes(values.size());
    std::transform(values.begin(), values.end(), hashes.begin(),
                   [](double cell) { return hash_of_cell(cell); });
    const std::vector<std::uint32_t> firsts = first_equals(hashes);
    binned = bin_categories(values.size(), values.size(), [&](std::size_t row) {
      return is_missing(values[row]) ? values.size() : firsts[row];
    });
  }
  const std::size_t pooled = binned.gap() - 1;
  if (pooled <= loo::fewest_intervals || 2 * binned.count(pooled) > binned.known()) return std::nullopt;
  return binned;
}

bool has_stray_gaps(const BinnedColumn& column) {
  return static_cast<double>(column.count(column.gap())) <= loo::stray_gap_share * column.starts.back();
}

std::vector<std::uint8_t> sketch_bytes(const BinnedColumn& column) {
  std::vector<std::uint8_t> bytes(column.levels(), has_stray_gaps(column) ? 255 : 254);
  for (std::size_t level = 0; level < column.gap(); ++level)
    bytes[level] =
        column.ordered ? static_cast<std::uint8_t>(254 * column.quantile(level)) : level * 97 % 254;
  return bytes;
}

std::vector<std::uint8_t> grid_places(const BinnedColumn& column) {
  std::vector<std::uint8_t> places(column.levels());
  const auto rows = static_cast<double>(column.starts.back());
  for (std::size_t level = 0, turn = 0; level < places.size(); ++level) {
    // Categories take turns, so that the commonest are apart on the coarsest grid.
    constexpr std::array<std::uint8_t, grid_side> turns{0, 8, 12, 4, 6, 14, 10, 2, 3, 11, 15, 7, 5, 13, 9, 1};
    const double middle = (column.starts[level] + column.starts[level + 1]) / (2 * rows + 1e-6);
    places[level] = column.ordered ? static_cast<std::uint8_t>(grid_side * middle) : turns[turn % grid_side];
    turn += column.count(level) > 0 ? 1 : 0;
  }
  return places;
}

double surprise_of(const BinnedColumn& column) {
  double matches = 0;
  for (std::size_t level = 0; level < column.levels(); ++level) matches += std::pow(column.count(level), 2);
  return std::log2(std::pow(column.starts.back(), 2) / matches);
}

}  // namespace roughcut
