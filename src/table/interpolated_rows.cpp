#include "table/interpolated_rows.hpp"

#include <algorithm>
#include <cmath>

namespace roughcut {
namespace {

using Offset = std::array<double, loo::line_columns>;

double dot(const Offset& a, const Offset& b) {
  double sum = 0;
  for (std::size_t c = 0; c < a.size(); ++c) sum += a[c] * b[c];
  return sum;
}

}  // namespace

double least_bend(const Points& points, std::size_t own, std::span<const std::uint32_t> near) {
  std::vector<Offset> offsets(near.size());
  std::vector<double> squares;
  double least = 1;
  for (std::size_t i = 0; i < near.size(); ++i) {
    for (std::size_t c = 0; c < loo::line_columns; ++c) offsets[i][c] = points[near[i]][c] - points[own][c];
    squares.push_back(dot(offsets[i], offsets[i]));
  }
  for (std::size_t i = 0; i < near.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double product = dot(offsets[i], offsets[j]);
      if (!(product < 0)) continue;
      const double squared_sine = 1 - product * product / (squares[i] * squares[j]);
      if (squared_sine >= least) continue;
      // Rows that differ in just a column or two line up by chance.
      int varying = 0;
      for (std::size_t c = 0; c < loo::line_columns; ++c) varying += offsets[i][c] != offsets[j][c] ? 1 : 0;
      if (varying >= 3) least = squared_sine;
    }
  }
  return std::sqrt(std::max(0.0, least));
}

std::optional<double> interpolation_bend(std::span<const double> probes) {
  const auto up_to = [&](double bend) {
    return static_cast<double>(
        std::count_if(probes.begin(), probes.end(), [&](double one) { return one <= bend; }));
  };
  std::optional<double> widest;
  for (const double bend : loo::bends) {
    // A probe's list often lacks one end of its line, so half the usual share will do.
    if (up_to(bend) >= loo::common_share / 2 * static_cast<double>(probes.size()) &&
        up_to(bend) >= loo::clear_share * up_to(loo::copy_ratio * bend))
      widest = bend;
  }
  return widest;
}

std::vector<std::uint32_t> without_interpolated(std::vector<std::uint32_t> rows, const Points& points,
                                                const std::vector<Sketch>& sketches, double bend) {
  // As rows go, the ends of the remaining ones' lines come within reach.
  for (std::uint64_t cut = 0;; ++cut) {
    const auto blocks = cut_by_sketch(sketches, rows, loo::most_block_rows, cut);
    std::vector<char> goes(sketches.size());
#pragma omp parallel for schedule(dynamic)
    for (const auto& block : blocks) {
      const auto lists = nearest_rows(sketches, block, block, loo::listed_neighbours);
      for (std::size_t i = 0; i < block.size(); ++i) {
        std::vector<std::uint32_t> near;
        for (const Neighbour& one : lists[i]) near.push_back(one.row);
        goes[block[i]] = least_bend(points, block[i], near) <= bend ? 1 : 0;
      }
    }
    const std::size_t gone = std::erase_if(rows, [&](std::uint32_t row) { return goes[row] != 0; });
    if (static_cast<double>(gone) <= loo::missed_share * static_cast<double>(rows.size())) return rows;
  }
}

}  // namespace roughcut
