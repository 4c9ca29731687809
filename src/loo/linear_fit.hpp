#pragma once

#include <vector>

#include "table/binned_column.hpp"

namespace roughcut {

/// Least squares of one number's quantiles on a few others', fitted on a sample of the rows. A gap in one of
/// the others counts as its median.
class LinearFit {
 public:
  /// The predictors are numbers, and must outlive this.
  explicit LinearFit(std::vector<const BinnedColumn*> predictors, std::size_t rows);

  /// What is left of a number once the best few predictors are taken out, in 255 levels. It keeps its gaps.
  BinnedColumn residual(const BinnedColumn& column) const;

 private:
  std::vector<float> sample_of(const BinnedColumn& column) const;

  std::vector<const BinnedColumn*> predictors_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::vector<float>> samples_;
  /// The products of each two samples.
  std::vector<std::vector<double>> products_;
};

}  // namespace roughcut
