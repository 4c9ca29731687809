#include "loo/interpolated.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "table/interpolated_rows.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

/// Collective.
Points points_of(const World& world, const DealtTable& table, std::vector<int> attributes,
                 const std::vector<std::uint32_t>& rows) {
  attributes.resize(std::min(attributes.size(), loo::line_columns));
  const auto columns = from_owners(world, table.owners, attributes, [&](int a) {
    const std::vector<double>& values = table.columns[a].values;
    std::vector<double> some;
    for (const std::uint32_t row : spread_rows(values.size(), std::min(values.size(), loo::probed_rows))) {
      if (!is_missing(values[row])) some.push_back(values[row]);
    }
    std::sort(some.begin(), some.end());
    const double middle = some.empty() ? 0 : some[some.size() / 2];
    const double spread = some.empty() ? 0 : some[some.size() * 9 / 10] - some[some.size() / 10];
    std::vector<float> cells;
    cells.reserve(rows.size());
    for (const std::uint32_t row : rows)
      cells.push_back(
          is_missing(values[row]) || spread == 0 ? 0 : static_cast<float>((values[row] - middle) / spread));
    return cells;
  });
  Points points(rows.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    for (std::size_t i = 0; i < rows.size(); ++i) points[i][c] = columns[c][i];
  }
  return points;
}

/// Collective. Each probe's `least_bend` among its nearest classmates.
std::vector<double> bends_of(const World& world, const RowProbe& probe, const Problem& problem) {
  const std::vector<std::int32_t>& classes = problem.target.classes;
  std::vector<std::uint32_t> rows = probe.probes;
  std::vector<std::vector<std::uint32_t>> near(rows.size());
  for (std::size_t p = 0; p < near.size(); ++p) {
    for (const Neighbour& one : probe.nearest[p]) {
      if (classes[one.row] != classes[rows[p]]) continue;
      near[p].push_back(rows.size());
      rows.push_back(one.row);
    }
  }
  const Points points = points_of(world, problem.attributes, probe.fine, rows);
  std::vector<double> bends(near.size());
  for (std::size_t p = 0; p < near.size(); ++p) bends[p] = least_bend(points, p, near[p]);
  return bends;
}

/// For each class, whether it may have interpolated rows: a probe of it is one, or it has too few probes to
/// tell.
std::vector<bool> oversampled_classes(const RowProbe& probe, const Target& target,
                                      std::span<const double> bends, double bend) {
  std::vector<double> probed(target.class_names.size());
  std::vector<bool> oversampled(probed.size());
  for (std::size_t p = 0; p < bends.size(); ++p) {
    probed[target.classes[probe.probes[p]]] += 1 / static_cast<double>(bends.size());
    if (bends[p] <= bend) oversampled[target.classes[probe.probes[p]]] = true;
  }
  for (std::size_t c = 0; c < probed.size(); ++c)
    oversampled[c] = oversampled[c] || probed[c] < loo::common_share / 2;
  return oversampled;
}

}  // namespace

bool drop_interpolated_rows(const World& world, const RowProbe& probe, Problem& problem) {
  if (problem.target.type != TargetType::classes || probe.sketches.empty() || probe.fine.size() < 3)
    return false;
  const std::vector<double> bends = bends_of(world, probe, problem);
  const std::optional<double> bend = interpolation_bend(bends);
  if (!bend) return false;
  const std::vector<bool> oversampled = oversampled_classes(probe, problem.target, bends, *bend);
  // Rows on a lattice lie on lines too, but in every class. Oversampling leaves the largest class alone.
  if (std::count(oversampled.begin(), oversampled.end(), false) == 0) return false;
  std::vector<std::uint32_t> all(problem.rows());
  std::iota(all.begin(), all.end(), 0U);
  const Points points = points_of(world, problem.attributes, probe.fine, all);
  std::vector<std::vector<std::uint32_t>> by_class(oversampled.size());
  for (const std::uint32_t row : all) by_class[problem.target.classes[row]].push_back(row);
  std::vector<std::uint32_t> kept;
  for (std::size_t c = 0; c < by_class.size(); ++c) {
    if (oversampled[c])
      by_class[c] = without_interpolated(std::move(by_class[c]), points, probe.sketches, *bend);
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
