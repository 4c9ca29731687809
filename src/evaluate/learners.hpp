#pragma once

#include "evaluate/features.hpp"

/// The models behind `fit_model`. Each needs training answers that vary, and at least one feature.
namespace roughcut {

/// From OpenCV.
Fit fit_trees(const TrainingSet& fold, const Features& features, const ModelSettings& settings, bool forest);
Fit fit_network(const TrainingSet& fold, const Features& features, const ModelSettings& settings);
Fit fit_kmeans(const TrainingSet& fold, const Features& features, const ModelSettings& settings);

/// Turns each row's logarithms of odds into probabilities.
void softmax(std::vector<double>& scores, std::size_t classes);

}  // namespace roughcut
