#pragma once

#include <span>

#include "evaluate/models.hpp"

namespace roughcut {

/// A training set as dense numbers: for each feature, a cell for every row.
using Features = std::vector<std::vector<float>>;

/// Standardises numbers, flags gaps and encodes categories, all by what the training rows show. Unless it
/// `may_use_answers`, a column of many categories keeps just its commonest.
Features make_features(const TrainingSet& fold, bool may_use_answers);

/// Mean and population standard deviation of the known values.
struct Moments {
  double mean = 0;
  double deviation = 0;

  /// To standard units and back, in halves, so that no finite value overflows on the way.
  double standardised(double value) const { return (value / 2 - mean / 2) / deviation * 2; }
  double restored(double z) const { return (mean / 2 + deviation / 2 * z) * 2; }
};
Moments moments_of(std::span<const double> values);

}  // namespace roughcut
