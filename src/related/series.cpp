#include "related/series.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "default_method.hpp"
#include "random.hpp"
#include "table/agreement.hpp"

namespace roughcut {
namespace {

/// Pairs of a row and the next, spread over the table.
RowPairs neighbours(std::size_t rows) {
  RowPairs pairs;
  for (std::size_t row = 0; row + 1 < rows; row += 1 + rows / loo::probed_neighbours)
    pairs.emplace_back(row, row + 1);
  return pairs;
}

/// The sum of `product` over rows this far apart, in its own standard errors.
template <class Product>
double z_of_changes(std::size_t rows, std::size_t lag, const Product& product) {
  double sum = 0;
  double squares = 1e-300;
  double overlaps = 0;
  double before = 0;
  for (std::size_t row = lag; row < rows; row += lag) {
    const double one = product(row - lag, row);
    sum += one;
    squares += one * one;
    // Two changes that share a row share its noise.
    overlaps += 2 * one * std::exchange(before, one);
  }
  return sum / std::sqrt(squares + std::max(0.0, overlaps));
}

}  // namespace

double target_autocorrelation(const Target& target) {
  // Classes are numbered by first appearance, so they rise in a table that is sorted by them in any way.
  if (target.type != TargetType::continuous && is_monotone(target.classes)) return 0;
  const RowPairs pairs = neighbours(target.classes.size());
  if (target.type == TargetType::continuous) return agreement(target.ranks, true, pairs);
  return agreement(std::vector<double>(target.classes.begin(), target.classes.end()), false, pairs);
}

double autocorrelation(const BinnedColumn& column, const Target& target) {
  const std::vector<std::uint8_t> bytes = sketch_bytes(column);
  RowPairs pairs = neighbours(column.codes.size());
  std::vector<double> rest;
  std::vector<std::int32_t> classes;
  std::vector<std::pair<double, double>> sums(target.class_names.size());
  for (auto& [first, second] : pairs) {
    for (auto* row : {&first, &second}) {
      classes.push_back(target.classes[*row]);
      sums[classes.back()].first += rest.emplace_back(bytes[column.codes[*row]]);
      ++sums[classes.back()].second;
      *row = rest.size() - 1;
    }
  }
  for (std::size_t i = 0; i < rest.size(); ++i) rest[i] -= sums[classes[i]].first / sums[classes[i]].second;
  return agreement(rest, true, pairs);
}

std::size_t interleaved_series(const Target& target) {
  const std::size_t rows = target.classes.size();
  const std::size_t most = std::min(loo::most_interleaved, rows / loo::fewest_groups);
  if (most < 2) return 1;
  // For each lag, how much the targets of rows that far apart differ.
  std::vector<float> differences(most + 1);
  for (const std::uint32_t row : spread_rows(rows - most, std::min(rows - most, loo::interleaved_pairs))) {
    if (target.type == TargetType::continuous) {
      for (std::size_t lag = 1; lag <= most; ++lag)
        differences[lag] += static_cast<float>(std::abs(target.ranks[row + lag] - target.ranks[row]));
    } else {
      for (std::size_t lag = 1; lag <= most; ++lag)
        differences[lag] += target.classes[row + lag] != target.classes[row] ? 1.0F : 0.0F;
    }
  }
  const float least = *std::min_element(differences.begin() + 1, differences.end());
  if (2 * least >= differences[1]) return 1;
  // Multiples of the number do nearly as well, and by chance better.
  const auto is_near_least = [&](float difference) { return difference < (3 * least + differences[1]) / 4; };
  return std::find_if(differences.begin() + 1, differences.end(), is_near_least) - differences.begin();
}

double target_autocorrelation_within(const BinnedColumn& column, const Target& target) {
  std::vector<std::size_t> ends;
  for (std::size_t row = 1; row <= column.codes.size(); ++row) {
    if (row == column.codes.size() || column.codes[row] != column.codes[row - 1]) ends.push_back(row);
    if (ends.size() > loo::most_sorted_runs) return 1;
  }
  // A number with many values is the time itself, and in short runs no row is far off.
  if (column.ordered && ends.size() > grid_side) return 1;
  if (ends.size() * loo::fewest_groups > column.codes.size()) return 1;
  const auto difference = [&](std::size_t a, std::size_t b) -> double {
    if (target.type == TargetType::continuous) return std::pow(target.ranks[a] - target.ranks[b], 2);
    return target.classes[a] != target.classes[b] ? 1 : 0;
  };
  double near = 0;
  double far = 1e-300;
  std::size_t first = 0;
  for (const std::size_t end : ends) {
    for (std::size_t row = first; row + 1 < end; ++row) {
      near += difference(row, row + 1);
      far += difference(row, first + (row - first + (end - first) / 2) % (end - first));
    }
    first = end;
  }
  return near == 0 ? 0 : 1 - near / far;
}

double test_changes(const BinnedColumn& column, const Target& target) {
  const std::size_t rows = target.classes.size();
  const bool ordered = target.type == TargetType::continuous;
  const std::size_t classes = ordered ? 1 : std::min(target.class_names.size(), loo::most_class_models);
  const auto answer = [&](std::size_t row, std::size_t c) {
    return ordered ? target.ranks[row] : target.classes[row] == static_cast<std::int32_t>(c) ? 1.0 : 0.0;
  };
  // A tie of any shape becomes a line if each grid place stands for the mean answer of its rows. Those are
  // the rows of the series' other half, or the means would hold the very drift that is in doubt.
  const std::vector<std::uint8_t> place_of = grid_places(column);
  const auto cell = [&](std::size_t row, bool half) {
    return (half ? grid_side : 0) + place_of[column.codes[row]];
  };
  std::vector<double> sums(2 * grid_side * classes);
  std::vector<double> counts(2 * grid_side);
  std::vector<double> overall(classes);
  for (std::size_t row = 0; row < rows; ++row) {
    ++counts[cell(row, 2 * row < rows)];
    for (std::size_t c = 0; c < classes; ++c) {
      sums[cell(row, 2 * row < rows) * classes + c] += answer(row, c);
      overall[c] += answer(row, c) / static_cast<double>(rows);
    }
  }
  const auto any_shape = [&](std::size_t a, std::size_t b) {
    const auto mean = [&](std::size_t row, std::size_t c) {
      return (sums[cell(row, 2 * a >= rows) * classes + c] + overall[c]) /
             (counts[cell(row, 2 * a >= rows)] + 1);
    };
    double product = 0;
    for (std::size_t c = 0; c < classes; ++c)
      product += (answer(b, c) - answer(a, c)) * (mean(b, c) - mean(a, c));
    return product;
  };
  const auto line = [&](std::size_t a, std::size_t b) {
    return (answer(b, 0) - answer(a, 0)) * (column.codes[b] - column.codes[a]);
  };
  double most = 0;
  int tries = 0;
  for (std::size_t lag = 1; tries == 0 || lag * loo::fewest_changes <= rows; lag *= 4, tries += 3) {
    most = std::max(most, z_of_changes(rows, lag, any_shape));
    if (column.ordered) most = std::max(most, std::abs(z_of_changes(rows, lag, line)));
  }
  return tries * std::erfc(most / std::numbers::sqrt2) / 2;
}

}  // namespace roughcut
