#pragma once

#include "evaluate/experiment.hpp"
#include "evaluate/metrics.hpp"

namespace roughcut {

/// What one method selected in one round.
struct Choice {
  Round round;
  std::string method;
  /// Places among the table's columns, ascending.
  std::vector<std::size_t> columns;
  double seconds = 0;
  /// Set if several counts are compared.
  std::optional<std::size_t> count = {};
};

/// Collective: all ranks work on each selection in turn. Every rank gets the choices, by noise, then
/// method and count, then split. The fixed lists follow the methods.
std::vector<Choice> choose_columns(const Run& run, const EvaluateConfig& config,
                                   const Experiment& experiment);

/// How one model did on one choice.
struct Outcome {
  Figures figures;
  double seconds = 0;
  /// If asked for: each test row's prediction, and the probability of the positive class, or among more
  /// classes of the predicted one.
  std::vector<double> predictions;
  std::vector<double> scores;
};

/// Collective: the fits are dealt out to ranks and their threads. The coordinator gets the outcomes, by
/// model and then choice.
std::vector<Outcome> fit_models(const Run& run, const EvaluateConfig& config, Experiment& experiment,
                                const std::vector<Choice>& choices);

}  // namespace roughcut
