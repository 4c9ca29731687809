#include "loo/linear_fit.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "default_method.hpp"
#include "random.hpp"

namespace roughcut {
namespace {

/// Each level's quantile, less a half.
std::vector<float> centred_levels(const BinnedColumn& column, double factor = 1) {
  std::vector<float> levels(column.levels());
  for (std::size_t level = 0; level < column.gap(); ++level)
    levels[level] = static_cast<float>(factor * (column.quantile(level) - 0.5));
  return levels;
}

constexpr std::size_t lanes = 8;

double product_of(const std::vector<float>& a, const std::vector<float>& b) {
  std::array<float, lanes> sums{};
  for (std::size_t i = 0; i < a.size(); i += lanes) {
    for (std::size_t k = 0; k < lanes; ++k) sums[k] += a[i + k] * b[i + k];
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

LinearFit::LinearFit(std::vector<const BinnedColumn*> predictors, std::size_t rows)
    : predictors_(std::move(predictors)), rows_(spread_rows(rows, std::min(rows, loo::copy_test_rows))) {
  for (const BinnedColumn* predictor : predictors_) samples_.push_back(sample_of(*predictor));
  for (const std::vector<float>& a : samples_) {
    std::vector<double>& products = products_.emplace_back();
    for (const std::vector<float>& b : samples_) products.push_back(product_of(a, b));
  }
}

std::vector<float> LinearFit::sample_of(const BinnedColumn& column) const {
  const std::vector<float> levels = centred_levels(column);
  std::vector<float> sample((rows_.size() + lanes - 1) / lanes * lanes);
  for (std::size_t i = 0; i < rows_.size(); ++i) sample[i] = levels[column.codes[rows_[i]]];
  return sample;
}

BinnedColumn LinearFit::residual(const BinnedColumn& column) const {
  // Forward selection by Cholesky's method. With the picks so far taken out of all, `cross` has each
  // predictor's product with the column, and `squares` that with itself.
  const std::vector<float> own = sample_of(column);
  const std::size_t count = samples_.size();
  std::vector<double> cross(count);
  std::vector<double> squares(count);
  for (std::size_t j = 0; j < count; ++j)
    std::tie(cross[j], squares[j]) = std::pair(product_of(own, samples_[j]), products_[j][j]);
  double left = product_of(own, own);
  struct Pick {
    std::size_t predictor;
    std::vector<double> loadings;
    double slope;
  };
  std::vector<Pick> picks;
  while (picks.size() < std::min(count, loo::most_predictors)) {
    const auto explained = [&](std::size_t j) { return cross[j] * cross[j] / (squares[j] + 1e-3); };
    std::size_t best = 0;
    for (std::size_t j = 1; j < count; ++j) best = explained(j) > explained(best) ? j : best;
    if (explained(best) * static_cast<double>(rows_.size()) <= loo::related_z * loo::related_z * left) break;
    left -= explained(best);
    const double length = std::sqrt(squares[best] + 1e-3);
    Pick pick{best, products_[best], cross[best] / length};
    for (std::size_t j = 0; j < count; ++j) {
      for (const Pick& earlier : picks) pick.loadings[j] -= earlier.loadings[j] * earlier.loadings[best];
      pick.loadings[j] /= length;
      cross[j] -= pick.loadings[j] * pick.slope;
      squares[j] = std::max(0.0, squares[j] - pick.loadings[j] * pick.loadings[j]);
    }
    picks.push_back(std::move(pick));
  }

  // Four standard deviations either side fill the levels.
  constexpr int gap = 255;
  const double scale = gap / (8 * std::sqrt(std::max(left, 1e-3) / static_cast<double>(rows_.size())));
  std::vector<float> rest(column.codes.size(), gap / 2.0F);
  const auto add = [&](const BinnedColumn& term, double slope) {
    const std::vector<float> levels = centred_levels(term, scale * slope);
    for (std::size_t row = 0; row < rest.size(); ++row) rest[row] += levels[term.codes[row]];
  };
  add(column, 1);
  for (; !picks.empty(); picks.pop_back()) {
    const std::size_t j = picks.back().predictor;
    const double slope = picks.back().slope / picks.back().loadings[j];
    add(*predictors_[j], -slope);
    for (Pick& earlier : picks) earlier.slope -= earlier.loadings[j] * slope;
  }
  BinnedColumn binned{true, {}, std::vector<std::uint16_t>(rest.size())};
  for (std::size_t row = 0; row < rest.size(); ++row) {
    const auto level = static_cast<int>(std::clamp(rest[row], 0.0F, gap - 1.0F));
    binned.codes[row] = column.codes[row] == column.gap() ? gap : level;
  }
  binned.count_levels(gap + 1);
  return binned;
}

}  // namespace roughcut
