#include "fuzzy/line_sums.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace roughcut {
namespace {

/// Some rows' number, and the sum of their positions in fixed point. That may wrap around, since only
/// differences within one width are taken from it.
struct Window {
  std::uint64_t rows = 0;
  std::uint64_t positions = 0;

  void change(std::int64_t position, int sign) {
    rows += sign;
    positions += sign * position;
  }
};

}  // namespace

/// With the rows of a cell in rising order, L those before row i and U the others, both within 1 of it:
///
///     Σ_j (1 − |x(i) − x(j)|) = |L| (1 − x(i)) + Σ_L x(j) + |U| (1 + x(i)) − Σ_U x(j)
ExactSum sum_terms_on_line(const Scoring& scoring, const BlockMeasure& measure, const Grouping& grouping,
                           const Axis& axis) {
  // An axis spans at most twice as many widths as there are rows, so a position fits.
  const int fraction_bits = std::min(44, 60 - static_cast<int>(std::bit_width(scoring.rows())));
  const std::uint64_t one = std::uint64_t{1} << fraction_bits;
  const double unit = std::ldexp(1.0, -fraction_bits);
  std::vector<std::int64_t> x(grouping.size());
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = std::llround(axis.at(grouping[i].row) / unit);

  // One for each class, and a last one for all.
  const std::size_t all = scoring.classes();
  std::vector<Window> lower(all + 1);
  std::vector<Window> upper(all + 1);
  const auto change = [&](std::vector<Window>& windows, std::size_t j, int sign) {
    windows[grouping[j].key].change(x[j], sign);
    windows[all].change(x[j], sign);
  };
  const auto are_related = [&](std::size_t first, std::size_t second) {
    return grouping[first].cell == grouping[second].cell && std::cmp_less(x[second] - x[first], one);
  };

  const bool by_class = measure.aggregate() == Aggregate::size_by_class;
  std::vector<std::int64_t> totals(measure.bins(measure.aggregate()));
  ExactSum sum;
  for (std::size_t i = 0, first = 0, end = 0; i < x.size(); ++i) {
    while (end < x.size() && are_related(i, end)) change(upper, end++, 1);
    while (!are_related(first, i)) change(lower, first++, -1);
    const auto total = [&](std::size_t label) {
      return static_cast<std::int64_t>(lower[label].rows * (one - x[i]) + lower[label].positions +
                                       upper[label].rows * (one + x[i]) - upper[label].positions);
    };
    if (by_class) {
      for (std::size_t label = 0; label < all; ++label) totals[label] = total(label);
    } else {
      totals[1] = total(grouping[i].key);
      totals[0] = total(all) - totals[1];
    }
    sum.add(measure.term(grouping[i].row, {totals.data(), 1, unit}));
    change(upper, i, -1);
    change(lower, i, 1);
  }
  return sum;
}

}  // namespace roughcut
