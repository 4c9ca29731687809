#pragma once

#include "fuzzy/relation.hpp"
#include "options/options.hpp"

namespace roughcut {

/// The relation and the measure, for `select` and `score`.
OptionGroup relation_options();

/// --search and --threshold.
OptionGroup search_options();

Relation relation_of(const Options& options);

}  // namespace roughcut
