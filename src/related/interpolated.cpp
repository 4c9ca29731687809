#include "related/interpolated.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "related/interpolated_rows.hpp"
#include "table/ranking.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

/// A column's median, and the step that its values seem to be rounded to.
std::pair<double, double> middle_and_step(const std::vector<double>& values) {
  std::vector<double> some;
  for (const std::uint32_t row : spread_rows(values.size(), std::min(values.size(), loo::fewest_block_rows)))
    some.push_back(values[row]);
  const Ranking ranking = rank_values(some);
  if (ranking.distinct.size() < 2) return {0, std::numeric_limits<double>::infinity()};
  const auto at = [&](std::size_t tenths) { return some[ranking.order[ranking.order.size() * tenths / 10]]; };
  double step = ranking.distinct.back() - ranking.distinct.front();
  for (std::size_t i = 1; i < ranking.distinct.size(); ++i)
    step = std::min(step, ranking.distinct[i] - ranking.distinct[i - 1]);
  return {at(5), std::max(step, loo::finest_step * (at(9) - at(1)))};
}

/// Collective.
Points points_of(const Comm& comm, const Table& table, std::vector<int> attributes,
                 const std::vector<std::uint32_t>& rows) {
  attributes.resize(std::min(attributes.size(), loo::line_columns));
  const auto columns = from_owners(comm, table.owners, attributes, [&](int a) {
    const std::vector<double>& values = table.columns[a].values;
    const auto [middle, step] = middle_and_step(values);
    std::vector<float> cells;
    cells.reserve(rows.size());
    for (const std::uint32_t row : rows)
      cells.push_back(is_missing(values[row]) ? 0 : static_cast<float>((values[row] - middle) / step));
    return cells;
  });
  Points points(rows.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    for (std::size_t i = 0; i < rows.size(); ++i) points[i][c] = columns[c][i];
  }
  return points;
}

/// Collective. Each probe's nearest line among its nearest classmates.
std::vector<LineFit> lines_of(const Comm& comm, const RowProbe& probe, const std::vector<int>& numbers,
                              const Problem& problem) {
  const std::vector<std::int32_t>& classes = problem.target.classes;
  std::vector<std::uint32_t> rows = probe.probes.rows;
  std::vector<std::vector<std::uint32_t>> near(rows.size());
  for (std::size_t p = 0; p < near.size(); ++p) {
    for (const Neighbour& one : probe.probes.nearest[p]) {
      if (classes[one.row] != classes[rows[p]]) continue;
      near[p].push_back(rows.size());
      rows.push_back(one.row);
    }
  }
  return nearest_lines(points_of(comm, problem.attributes, numbers, rows), near);
}

/// For each class, whether it may have interpolated rows: a probe of it is one, or it has too few probes to
/// tell. Rows on a lattice lie on lines too, but in every class, while oversampling leaves the largest alone.
/// So none has, unless the other classes' probes are too many to miss all lines by chance.
std::vector<bool> oversampled_classes(const RowProbe& probe, const Target& target,
                                      std::span<const LineFit> fits) {
  std::vector<double> probed(target.class_names.size());
  std::vector<double> lined_up(probed.size());
  for (std::size_t p = 0; p < fits.size(); ++p) {
    ++probed[target.classes[probe.probes.rows[p]]];
    if (fits[p].is_sure) ++lined_up[target.classes[probe.probes.rows[p]]];
  }
  const auto probes = static_cast<double>(fits.size());
  std::vector<bool> oversampled(probed.size());
  double others = 0;
  for (std::size_t c = 0; c < probed.size(); ++c) {
    oversampled[c] = lined_up[c] > 0 || probed[c] < loo::common_share / 2 * probes;
    if (!oversampled[c]) others += probed[c];
  }
  const double chance = std::pow(1 - others / probes, std::accumulate(lined_up.begin(), lined_up.end(), 0.0));
  if (chance > loo::class_contrast_level) oversampled.clear();
  return oversampled;
}

}  // namespace

bool drop_interpolated_rows(const Comm& comm, const RowProbe& probe, const std::vector<Variety>& varieties,
                            Problem& problem) {
  std::vector<int> numbers = probe.sketched;
  std::erase_if(numbers, [&](int a) {
    return !varieties[a].is_fine &&
           !(varieties[a].is_number && varieties[a].surprise >= loo::line_column_surprise);
  });
  if (problem.target.type != TargetType::classes || probe.sketches.empty() || numbers.size() < 3)
    return false;
  const std::vector<LineFit> fits = lines_of(comm, probe, numbers, problem);
  const std::optional<double> slack = interpolation_slack(fits);
  if (!slack) return false;
  const std::vector<bool> oversampled = oversampled_classes(probe, problem.target, fits);
  if (oversampled.empty()) return false;
  std::vector<std::uint32_t> all(problem.rows());
  std::iota(all.begin(), all.end(), 0U);
  const Points points = points_of(comm, problem.attributes, numbers, all);
  std::vector<std::vector<std::uint32_t>> by_class(oversampled.size());
  for (const std::uint32_t row : all) by_class[problem.target.classes[row]].push_back(row);
  std::vector<std::uint32_t> kept;
  for (std::size_t c = 0; c < by_class.size(); ++c) {
    if (oversampled[c])
      by_class[c] = without_interpolated(std::move(by_class[c]), points, probe.sketches, *slack);
    kept.insert(kept.end(), by_class[c].begin(), by_class[c].end());
  }
  problem.rows_interpolated = all.size() - kept.size();
  if (problem.rows_interpolated == 0) return false;
  std::sort(kept.begin(), kept.end());
  keep_rows(problem, kept);
  problem.notes.push_back(fmt::format(
      "Left out {} that lie on the line between two others of their class, as SMOTE makes them. Oversample "
      "after selecting and testing, and only the training rows.",
      counted(problem.rows_interpolated, "row")));
  return true;
}

}  // namespace roughcut
