#include "loo/leaks.hpp"

#include <algorithm>
#include <utility>

#include "default_method.hpp"

namespace roughcut {
namespace {

bool explains_ranks(const BinnedColumn& column, const BinnedColumn& target) {
  std::vector<double> centred(target.levels());
  double total = 0;
  for (std::size_t level = 0; level < target.gap(); ++level) {
    centred[level] = target.quantile(level) - 0.5;
    total += centred[level] * centred[level] * static_cast<double>(target.count(level));
  }
  std::vector<double> sums(column.levels());
  for (std::size_t row = 0; row < column.codes.size(); ++row)
    sums[column.codes[row]] += centred[target.codes[row]];
  double left = total;
  auto freedom = static_cast<double>(column.codes.size());
  for (std::size_t level = 0; level < sums.size(); ++level) {
    if (column.count(level) == 0) continue;
    left -= sums[level] * sums[level] / static_cast<double>(column.count(level));
    --freedom;
  }
  return left * static_cast<double>(column.codes.size()) < (1 - loo::leak_purity) * total * freedom;
}

}  // namespace

bool gives_away(const BinnedColumn& column, const BinnedColumn& target) {
  if (target.ordered) return explains_ranks(column, target);
  // The last two levels are the pooled classes and the gaps.
  const std::size_t classes = std::min(target.levels() - 2, loo::most_class_models);
  std::vector<std::uint32_t> counts(column.levels() * (classes + 1));
  for (std::size_t row = 0; row < column.codes.size(); ++row)
    ++counts[column.codes[row] * (classes + 1) + std::min<std::size_t>(target.codes[row], classes)];
  std::size_t filled = 0;
  for (std::size_t level = 0; level < column.gap(); ++level) filled += column.count(level) > 0 ? 1 : 0;
  // A number's levels are single values if it has few.
  const bool has_ranges = column.ordered && filled > grid_side;
  for (std::size_t c = 0; c < classes && target.count(c) >= loo::fewest_leak_rows; ++c) {
    const auto size = static_cast<double>(target.count(c));
    // A class that most rows have is all that many a harmless value goes with.
    const double stray_share =
        (1 - loo::leak_purity) * std::min(1.0, 2 * (1 - size / static_cast<double>(target.codes.size())));
    const auto if_pure = [&](double own, std::size_t rows) {
      return own >= (1 - stray_share) * static_cast<double>(rows) ? own : 0;
    };
    const auto own_in = [&](std::size_t level) { return counts[level * (classes + 1) + c]; };
    double covered = 0;
    double own = 0;
    for (std::size_t level = 0, first = 0; level < column.gap(); ++level) {
      own += own_in(level);
      const std::size_t rows = column.starts[level + 1] - column.starts[first];
      // Few rows are pure by chance, so they wait for the next level's.
      if (rows < loo::fewest_tail_rows && level + 1 < column.gap()) continue;
      covered += if_pure(std::exchange(own, 0), rows);
      first = level + 1;
    }
    const double in_gaps = if_pure(own_in(column.gap()), column.count(column.gap()));
    const double if_filled = if_pure(size - own_in(column.gap()), column.known());
    // Any strong number has a pure end, so its ranges must cover more than a category or being filled must.
    if (covered + in_gaps >= (has_ranges ? loo::leak_range_share : loo::leak_value_share) * size ||
        std::max(in_gaps, if_filled) >= loo::leak_value_share * size)
      return true;
  }
  return false;
}

}  // namespace roughcut
