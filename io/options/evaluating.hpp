#pragma once

#include "api/evaluate.hpp"
#include "options/options.hpp"

namespace roughcut {

/// The options that say what to compare and how to split, and those that the methods have of their own.
std::vector<OptionGroup> comparing_options();
std::vector<OptionGroup> compared_methods_options();

/// All but what needs the table: `test` and `split_at`. Throws a usage Error for options that contradict each
/// other or would have no effect.
EvaluateConfig evaluate_config(Options& options);

/// --split-at, which is a number, a date or a time as the table's column is.
std::optional<double> split_point(const Options& options, const Table& table);

}  // namespace roughcut
