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
};
Moments moments_of(std::span<const double> values);

}  // namespace roughcut
