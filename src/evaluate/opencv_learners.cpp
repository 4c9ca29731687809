#include <opencv2/ml.hpp>

#include <algorithm>
#include <limits>

#include "evaluate/learners.hpp"
#include "random.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

constexpr int deepest_tree = 25;
/// A node with at most this share of the training rows is not split.
constexpr double leaf_share = 1.0 / 400;
constexpr int hidden_units = 16;
constexpr int steps_between_checks = 15;
constexpr int most_checks = 12;
constexpr int checks_without_progress = 2;
/// One group in so many is held out to say when a network stops.
constexpr std::uint64_t held_out_one_in = 7;
/// The output unit reaches ±1.7, which this makes nearly 6 standard deviations of a continuous target.
constexpr double output_per_deviation = 0.3;
constexpr int kmeans_starts = 10;

/// OpenCV's own threads would add their sums in any order. Its generator is the calling thread's.
void make_repeatable(std::uint64_t seed) {
  static const bool serial = (cv::setNumThreads(0), true);
  static_cast<void>(serial);
  cv::theRNG() = cv::RNG(Random(seed).bits());
}

cv::Mat first_rows(const Features& features, std::size_t rows) {
  return cv::Mat(features.cells)
      .reshape(1, static_cast<int>(features.cells.size() / features.width))
      .rowRange(0, static_cast<int>(rows));
}

/// Gives each row the mean answer of the training rows in its cell, times `weight`.
void add_cell_means(const TrainingSet& fold, const std::vector<std::int32_t>& cell_of, std::size_t cells,
                    double weight, std::vector<double>& scores) {
  const std::size_t outputs = fold.outputs();
  std::vector<double> sums(cells * outputs);
  std::vector<double> counts(cells);
  for (std::size_t row = 0; row < fold.training_rows(); ++row) {
    ++counts[cell_of[row]];
    for (std::size_t k = 0; k < outputs; ++k) sums[cell_of[row] * outputs + k] += fold.ideal(row, k);
  }
  for (std::size_t row = 0; row < fold.rows; ++row) {
    const double share = weight / std::max(1.0, counts[cell_of[row]]);
    for (std::size_t k = 0; k < outputs; ++k)
      scores[row * outputs + k] += share * sums[cell_of[row] * outputs + k];
  }
}

cv::Mat tree_responses(const TrainingSet& fold) {
  const Moments moments = fold.classes > 0 ? Moments{0, 1} : moments_of(fold.answers);
  cv::Mat responses;
  cv::Mat(fold.answers)
      .convertTo(responses, fold.classes > 0 ? CV_32S : CV_32F, 1 / moments.deviation,
                 -moments.mean / moments.deviation);
  return responses;
}

cv::Ptr<cv::ml::DTrees> make_forest(int trees, std::size_t width) {
  const auto forest = cv::ml::RTrees::create();
  // OpenCV makes a leaf when the features that it drew are all constant, so it needs more than the usual √p.
  forest->setActiveVarCount(static_cast<int>(std::ceil(1.5 * std::sqrt(width))));
  forest->setTermCriteria({cv::TermCriteria::MAX_ITER, trees, 0});
  return forest;
}

}  // namespace

Fit fit_trees(const TrainingSet& fold, const Features& features, const ModelSettings& settings, bool forest) {
  make_repeatable(settings.seed);
  const std::size_t training = fold.training_rows();
  const auto model = forest ? make_forest(settings.trees, features.width) : cv::ml::DTrees::create();
  model->setMaxDepth(deepest_tree);
  model->setMinSampleCount(std::max(1, static_cast<int>(leaf_share * static_cast<double>(training))));
  model->setCVFolds(0);
  model->setRegressionAccuracy(0);
  model->train(first_rows(features, training), cv::ml::ROW_SAMPLE, tree_responses(fold));

  // OpenCV's leaves hold one class, which ranks rows too coarsely for an AUC.
  const auto& nodes = model->getNodes();
  const auto& splits = model->getSplits();
  const auto& roots = model->getRoots();
  Fit fit{std::vector<double>(fold.rows * fold.outputs())};
  std::vector<std::int32_t> leaves(fold.rows);
  for (const int root : roots) {
    for (std::size_t row = 0; row < fold.rows; ++row) {
      int node = root;
      while (nodes[node].split >= 0) {
        const auto& split = splits[nodes[node].split];
        node = features.row(row)[split.varIdx] <= split.c ? nodes[node].left : nodes[node].right;
      }
      leaves[row] = node - root;
    }
    add_cell_means(fold, leaves, count_codes(leaves), 1.0 / static_cast<double>(roots.size()), fit.scores);
  }
  return fit;
}

Fit fit_network(const TrainingSet& fold, const Features& features, const ModelSettings& settings) {
  using cv::ml::ANN_MLP;
  make_repeatable(settings.seed);
  const auto outputs = static_cast<int>(fold.outputs());
  const Moments moments = moments_of(fold.answers);
  const Moments unit =
      fold.classes > 0 ? Moments{0.5, 0.5} : Moments{moments.mean, moments.deviation / output_per_deviation};
  const cv::Mat all = first_rows(features, fold.rows);
  std::array<cv::Mat, 2> inputs;
  std::array<cv::Mat, 2> wanted;
  for (int row = 0; row < static_cast<int>(fold.training_rows()); ++row) {
    const bool held_out = row > 0 && Random(settings.seed, fold.groups[row]).below(held_out_one_in) == 0;
    cv::Mat1f ideal(1, outputs);
    for (int k = 0; k < outputs; ++k)
      ideal(k) = static_cast<float>((fold.ideal(row, k) - unit.mean) / unit.deviation);
    inputs.at(held_out ? 1 : 0).push_back(all.row(row));
    wanted.at(held_out ? 1 : 0).push_back(cv::Mat(ideal));
  }
  const std::size_t judge = inputs[1].empty() ? 0 : 1;

  const auto network = ANN_MLP::create();
  network->setLayerSizes(std::vector{all.cols, hidden_units, outputs});
  network->setActivationFunction(ANN_MLP::SIGMOID_SYM);
  network->setTrainMethod(ANN_MLP::RPROP, 0.02);
  network->setTermCriteria({cv::TermCriteria::MAX_ITER, steps_between_checks, 0});
  const auto data = cv::ml::TrainData::create(inputs[0], cv::ml::ROW_SAMPLE, wanted[0]);
  cv::Mat1f best;
  double least_error = std::numeric_limits<double>::infinity();
  for (int check = 0, idle = 0; check < most_checks && idle < checks_without_progress; ++check, ++idle) {
    network->train(
        data, ANN_MLP::NO_INPUT_SCALE | ANN_MLP::NO_OUTPUT_SCALE | (check > 0 ? ANN_MLP::UPDATE_WEIGHTS : 0));
    cv::Mat said;
    network->predict(inputs.at(judge), said);
    if (const double error = cv::norm(said, wanted.at(judge)); error < least_error) {
      least_error = error;
      idle = -1;
      network->predict(all, best);
    }
  }
  Fit fit{{best.begin(), best.end()}};
  for (double& score : fit.scores) score = fold.classes > 0 ? 2 * score : unit.mean + unit.deviation * score;
  if (fold.classes > 0) softmax(fit.scores, fold.classes);
  return fit;
}

Fit fit_kmeans(const TrainingSet& fold, const Features& features, const ModelSettings& settings) {
  make_repeatable(settings.seed);
  const std::size_t clusters = std::min(fold.classes, fold.training_rows());
  cv::Mat labels;
  cv::Mat centres;
  cv::kmeans(first_rows(features, fold.training_rows()), static_cast<int>(clusters), labels,
             {cv::TermCriteria::MAX_ITER | cv::TermCriteria::EPS, 100, 1e-3}, kmeans_starts,
             cv::KMEANS_PP_CENTERS, centres);
  cv::Mat distances;
  cv::Mat1i nearest;
  cv::batchDistance(first_rows(features, fold.rows), centres, distances, CV_32F, nearest, cv::NORM_L2SQR, 1);
  Fit fit{.scores = std::vector<double>(fold.rows * fold.classes),
          .clusters = {nearest.begin(), nearest.end()}};
  add_cell_means(fold, fit.clusters, clusters, 1, fit.scores);
  return fit;
}

}  // namespace roughcut
