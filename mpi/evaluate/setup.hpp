#pragma once

#include <string>
#include <vector>

#include "evaluate/models.hpp"
#include "options/options.hpp"

namespace roughcut {

/// The name, among methods, of keeping every column that cleaning leaves.
inline constexpr const char* all_attributes = "all";

/// What `evaluate` is asked to compare.
struct Setup {
  /// Starts with `all_attributes`.
  std::vector<std::string> methods;
  std::vector<Model> models;
  std::vector<double> noise;
  ModelSettings model_settings;
};

std::vector<OptionGroup> evaluate_options();

/// Throws a usage Error for options that contradict each other or would have no effect.
Setup setup_of(Options& options);

/// The options of a run within this one: `words`, and those that the user gave of `groups`, less `withheld`.
Options inner_options(const Options& options, std::vector<OptionGroup> groups,
                      const std::vector<std::string>& withheld, std::vector<std::string> words);

/// --count and --require.
OptionGroup steering_options();

}  // namespace roughcut
