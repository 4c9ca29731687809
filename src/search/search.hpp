#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "search/scorer.hpp"

namespace roughcut {

enum class Direction { forward, backward, forward_backward };

struct SearchSettings {
  Direction direction = Direction::forward;
  /// λ: a gain or a loss up to this counts as none.
  double threshold = 0;
  /// The search starts from these, and never removes them.
  Subset required = {};
  /// End with exactly this many attributes.
  std::optional<std::size_t> count = {};
  /// Go on through steps that gain nothing until the score is that of all attributes, then prune.
  bool reach_full_score = false;
  /// For the default search: the score of a guess that uses no attribute.
  double blind_score = std::numeric_limits<double>::infinity();
  /// Told what each request is for, before it is made.
  std::function<void(const std::string&)> announce = [](const std::string&) {};
};

enum class Action { require, add, strengthen, remove };

struct Step {
  Action action;
  int attribute;
  /// The attribute's weight after the step.
  int weight;
  double value;
  /// By how much the step improved the score.
  double gain;
  /// Taken to reach the count, against the stopping rule.
  bool past_rule = false;
  /// The gain's standard error, if the search tested it.
  std::optional<double> gain_error = {};
  /// How a move beyond a single attribute came about.
  std::string note = {};
  /// The standard error of `value`, if that is an estimate.
  std::optional<double> value_error = {};
};

/// One attribute's turn in backward elimination.
struct Trial {
  int attribute;
  double single_score;
  /// None if the attribute was required, or the count was reached before its turn.
  std::optional<double> significance;
  bool kept;
};

/// An attribute that did nearly as well as `pick` when that was added.
struct RunnerUp {
  int pick;
  int attribute;
  double gain;
  double pick_gain;
};

struct Selection {
  /// In order of choice, or of columns after backward elimination.
  Subset chosen;
  double value = 0;
  double empty_value = 0;
  /// The score of all attributes, if the search needed it.
  std::optional<double> full_value;
  std::vector<Step> steps;
  std::vector<Trial> trials;
  std::string stop;
  std::size_t pairs_covered = 0;
  std::size_t pairs_possible = 0;
  /// Attributes that alone nearly give away the target, or one of its classes.
  std::vector<int> possible_leaks;
  std::vector<RunnerUp> runners_up;
  /// Set if the scores come from a sample of rows.
  std::optional<double> value_error;
};

/// Greedy search in the settings' direction, for any measure. The earlier attribute wins a tie.
Selection search(Scorer& scorer, const SearchSettings& settings);

}  // namespace roughcut
