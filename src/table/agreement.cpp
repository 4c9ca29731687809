#include "table/agreement.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "interleaved.hpp"

namespace roughcut {
namespace {

/// The contingency table of two columns' grid places.
struct Crossing {
  using Counts = std::array<std::int32_t, grid_side>;

  std::array<Counts, grid_side> counts{};
  Counts firsts{};
  Counts seconds{};
  double rows;

  Crossing(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b)
      : rows(static_cast<double>(a.size())) {
    std::array<std::uint32_t, counters_a_bin * grid_side * grid_side> cells{};
    interleaved_count(
        a.size(), [&](std::size_t row) { return a[row] * grid_side + b[row]; }, cells);
    for (std::size_t i = 0; i < grid_side; ++i) {
      for (std::size_t j = 0; j < grid_side; ++j) {
        counts[i][j] = static_cast<std::int32_t>(cells[i * grid_side + j]);
        firsts[i] += counts[i][j];
        seconds[j] += counts[i][j];
      }
    }
  }

  double r_squared() const {
    std::array<double, 5> sums{};
    auto& [x, y, xx, yy, xy] = sums;
    for (int i = 0; i < static_cast<int>(grid_side); ++i) {
      x += i * firsts[i];
      y += i * seconds[i];
      xx += i * i * firsts[i];
      yy += i * i * seconds[i];
      int products = 0;
      for (int j = 0; j < static_cast<int>(grid_side); ++j) products += j * counts[i][j];
      xy += i * products;
    }
    return std::pow(rows * xy - x * y, 2) / ((rows * xx - x * x) * (rows * yy - y * y) + 1);
  }
};

}  // namespace

double agreement(std::span<const double> values, bool ordered, const RowPairs& pairs) {
  // Both are 1 − (how much the pairs differ) / (how much any two of their rows do).
  const auto count = static_cast<double>(pairs.size());
  double differ = 0;
  double any_differ = 0;
  if (ordered) {
    double mean = 0;
    for (const auto& [a, b] : pairs) mean += (values[a] + values[b]) / (2 * count);
    for (const auto& [a, b] : pairs) {
      differ += std::pow(values[a] - values[b], 2);
      any_differ += std::pow(values[a] - mean, 2) + std::pow(values[b] - mean, 2);
    }
  } else {
    std::vector<double> rows(1 + static_cast<std::size_t>(*std::max_element(values.begin(), values.end())));
    for (const auto& [a, b] : pairs) {
      differ += values[a] != values[b] ? 1 : 0;
      ++rows[static_cast<std::size_t>(values[a])];
      ++rows[static_cast<std::size_t>(values[b])];
    }
    any_differ = count - std::inner_product(rows.begin(), rows.end(), rows.begin(), 0.0) / (4 * count);
  }
  return any_differ > 1e-9 ? 1 - differ / any_differ : 0;
}

double mutual_information(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b) {
  const Crossing crossing(a, b);
  double sum = 0;
  for (std::size_t i = 0; i < grid_side; ++i) {
    for (std::size_t j = 0; j < grid_side; ++j) {
      const double count = crossing.counts[i][j];
      if (count > 0)
        sum += count * std::log2(count * crossing.rows / crossing.firsts[i] / crossing.seconds[j]);
    }
  }
  return sum / crossing.rows;
}

double resemblance(std::span<const std::uint8_t> places, std::span<const std::uint8_t> original,
                   bool both_ordered) {
  const Crossing crossing(original, places);
  // λ is the share of wrong guesses at the column that knowing the original saves.
  double right = 0;
  for (const auto& given : crossing.counts) right += *std::max_element(given.begin(), given.end());
  const double blind = *std::max_element(crossing.seconds.begin(), crossing.seconds.end());
  return std::max((right - blind) / (crossing.rows - blind + 1), both_ordered ? crossing.r_squared() : 0);
}

double intraclass_correlation(const BinnedColumn& column, std::span<const std::int32_t> groups,
                              std::span<const std::uint32_t> sizes) {
  using Aspects = std::array<double, 3>;
  const std::vector<std::uint8_t> bytes = sketch_bytes(column);
  const auto rows = static_cast<double>(groups.size());
  std::vector<Aspects> centred;
  Aspects mean{};
  for (std::size_t level = 0; level < column.levels(); ++level) {
    centred.push_back(
        {1.0 * bytes[level], std::abs(bytes[level] - 127.5), level == column.gap() ? 1.0 : 0.0});
    for (std::size_t k = 0; k < mean.size(); ++k) mean[k] += centred[level][k] * column.count(level) / rows;
  }
  Aspects squares{};
  for (std::size_t level = 0; level < column.levels(); ++level) {
    for (std::size_t k = 0; k < mean.size(); ++k)
      squares[k] += std::pow(centred[level][k] -= mean[k], 2) * static_cast<double>(column.count(level));
  }
  std::vector<Aspects> sums(sizes.size());
  for (std::size_t row = 0; row < groups.size(); ++row) {
    for (std::size_t k = 0; k < mean.size(); ++k) sums[groups[row]][k] += centred[column.codes[row]][k];
  }
  // A group's sum has the variance size × σ² × (1 + (size − 1) ρ), and the mean has taken one degree of
  // freedom.
  const auto count = static_cast<double>(sizes.size());
  double largest = 0;
  for (std::size_t k = 0; k < mean.size(); ++k) {
    if (squares[k] < 1e-6) continue;
    double between = 0;
    for (std::size_t g = 0; g < sizes.size(); ++g) between += sums[g][k] * sums[g][k] / sizes[g];
    largest =
        std::max(largest, (between / (squares[k] / rows) * count / (count - 1) - count) / (rows - count));
  }
  return std::min(largest, 1.0);
}

}  // namespace roughcut
