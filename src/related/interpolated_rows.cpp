#include "related/interpolated_rows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "interleaved.hpp"

namespace roughcut {
namespace {

using Offset = std::array<double, loo::line_columns>;

double dot(const Offset& a, const Offset& b) {
  return interleaved_sum(a.size(), [&](std::size_t c) { return a[c] * b[c]; });
}

/// −log₂ of the chance that a row with this offset from a line's nearer end comes so close to the line. The
/// column in which it is farthest only says where on the line it is.
double surprise_of(const Offset& offset, double distance) {
  double chance = 1;
  double least = 1;
  for (const double one : offset) {
    const double own = std::min(1.0, 2 * distance / std::abs(one));
    chance *= own;
    least = std::min(least, own);
  }
  return std::log2(least / chance);
}

/// Whether two points differ by at most this much, as a root mean square over the columns in which they do.
bool are_within(double distance, const Points::value_type& a, const Points::value_type& b) {
  double excess = 0;
  for (std::size_t c = 0; c < a.size(); ++c)
    excess += a[c] == b[c] ? 0 : std::pow(a[c] - b[c], 2) - distance * distance;
  return excess <= 0;
}

LineFit nearest_line(const Points& points, std::size_t own, std::span<const std::uint32_t> near) {
  // What rounding to whole steps leaves.
  constexpr double rounding = 0.35;
  std::vector<Offset> offsets(near.size());
  std::vector<double> squares;
  for (std::size_t i = 0; i < near.size(); ++i) {
    for (std::size_t c = 0; c < loo::line_columns; ++c) offsets[i][c] = points[near[i]][c] - points[own][c];
    squares.push_back(dot(offsets[i], offsets[i]));
  }
  LineFit best;
  for (std::size_t i = 0; i < near.size(); ++i) {
    // One end of a line is among the nearest, and the other may be far.
    for (std::size_t j = 0; j < std::min(i, loo::listed_neighbours / 2); ++j) {
      const double product = dot(offsets[i], offsets[j]);
      // The two must lie nearly opposite each other.
      if (!(product < 0) || 2 * product * product < squares[i] * squares[j]) continue;
      int varying = 0;
      for (std::size_t c = 0; c < loo::line_columns; ++c) varying += offsets[i][c] != offsets[j][c] ? 1 : 0;
      // A triangle's height is twice its area over its base.
      const double squared_height =
          (squares[i] * squares[j] - product * product) / (squares[i] + squares[j] - 2 * product);
      const double distance = std::sqrt(std::max(rounding * rounding, squared_height / varying));
      // Rows that differ in just a column or two line up by chance.
      if (varying < 3 || (best.is_sure && distance >= best.distance)) continue;
      const std::size_t nearer = squares[i] < squares[j] ? i : j;
      best.distance = std::min(best.distance, distance);
      best.is_sure |= (distance <= 1 || squared_height <= std::pow(loo::line_sine, 2) * squares[nearer]) &&
                      surprise_of(offsets[nearer], distance) >= loo::line_surprise;
    }
  }
  return best;
}

/// These points along their own main axes, by Gram-Schmidt from the longest offset on. Columns that depend on
/// each other then vary in just a few.
Points on_own_axes(const Points& points, const std::vector<std::uint32_t>& places) {
  std::vector<Offset> rests(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (std::size_t c = 0; c < loo::line_columns; ++c)
      rests[i][c] = points[places[i]][c] - points[places.front()][c];
  }
  Points turned(points.size());
  for (std::size_t axis = 0; axis < loo::line_columns; ++axis) {
    const Offset longest = *std::max_element(
        rests.begin(), rests.end(), [](const Offset& a, const Offset& b) { return dot(a, a) < dot(b, b); });
    const double length = std::sqrt(dot(longest, longest));
    if (length < 1e-3) break;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const double along = dot(rests[i], longest) / length;
      turned[places[i]][axis] = static_cast<float>(along);
      for (std::size_t c = 0; c < loo::line_columns; ++c) rests[i][c] -= along / length * longest[c];
    }
  }
  return turned;
}

}  // namespace

std::vector<LineFit> nearest_lines(const Points& points,
                                   const std::vector<std::vector<std::uint32_t>>& near) {
  std::vector<LineFit> fits;
  std::vector<std::uint32_t> around_sure;
  for (std::uint32_t own = 0; own < near.size(); ++own) {
    if (!fits.emplace_back(nearest_line(points, own, near[own])).is_sure) continue;
    around_sure.push_back(own);
    around_sure.insert(around_sure.end(), near[own].begin(), near[own].end());
  }
  if (around_sure.empty()) return fits;
  // Chance was reckoned as if the columns were independent, which the axes nearly are.
  const Points turned = on_own_axes(points, around_sure);
  for (std::size_t own = 0; own < near.size(); ++own)
    fits[own].is_sure = fits[own].is_sure && nearest_line(turned, own, near[own]).is_sure;
  return fits;
}

std::optional<double> interpolation_slack(std::span<const LineFit> probes) {
  std::vector<double> sure;
  for (const LineFit& fit : probes) {
    if (fit.is_sure) sure.push_back(fit.distance);
  }
  if (sure.size() < 2) return std::nullopt;
  std::sort(sure.begin(), sure.end());
  const auto up_to = [&](double distance) {
    return static_cast<double>(std::count_if(probes.begin(), probes.end(),
                                             [&](const LineFit& fit) { return fit.distance <= distance; }));
  };
  // Coarse rounding leaves a narrower stretch between interpolated rows and the others.
  for (const double ratio : {2.25, 1.4}) {
    const double slack = 1.1 * ratio * sure[sure.size() / 2];
    if (up_to(slack) >= loo::clear_share * up_to(std::min(2.0, ratio) * slack)) return slack;
  }
  return std::nullopt;
}

std::vector<std::uint32_t> without_interpolated(std::vector<std::uint32_t> rows, const Points& points,
                                                const Sketches& sketches, double slack) {
  // As rows go, the ends of the remaining ones' lines come within reach. SMOTE's neighbours may be far apart
  // in ranks, so the lists are lengthened when they stop yielding.
  bool is_last_stage = false;
  for (std::uint64_t cut = 0;; ++cut) {
    const auto blocks = sketches.cut(rows, loo::most_block_rows, cut);
    std::vector<char> goes(sketches.size());
#pragma omp parallel for schedule(dynamic)
    for (const auto& block : blocks) {
      const auto lists =
          sketches.nearest(block, block, is_last_stage ? loo::most_block_rows / 2 : loo::listed_neighbours);
      for (std::size_t i = 0; i < block.size(); ++i) {
        std::vector<std::uint32_t> near;
        for (const Neighbour& one : lists[i]) near.push_back(one.row);
        // The class is known to have such rows, and losing a real one does less harm than keeping one of
        // them.
        const bool is_on_line = nearest_line(points, block[i], near).distance <= slack;
        // So close to the end of its line, rounding hides a row's direction.
        const auto is_its_end = [&](std::uint32_t row) {
          return row < block[i] && are_within(2 * slack, points[row], points[block[i]]);
        };
        goes[block[i]] = is_on_line || std::any_of(near.begin(), near.end(), is_its_end) ? 1 : 0;
      }
    }
    const std::size_t gone = std::erase_if(rows, [&](std::uint32_t row) { return goes[row] != 0; });
    if (static_cast<double>(gone) > loo::last_yield * static_cast<double>(rows.size())) continue;
    if (std::exchange(is_last_stage, true)) return rows;
  }
}

}  // namespace roughcut
