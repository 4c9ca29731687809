#pragma once

#include "options/options.hpp"
#include "table/discretize.hpp"

namespace roughcut {

OptionGroup discretizing_options();

/// --attributes and --from.
OptionGroup restricting_options();

/// Also settles the default of --discretize, which depends on whether there is a target.
DiscretizeSettings discretizing_of(Options& options);

/// Whether `relation_options` ask for Pawlak's relation, which the crisp engine scores.
bool uses_partitions(const Options& options);

/// Ziarko's β, from --precision.
double precision_of(const Options& options);

}  // namespace roughcut
