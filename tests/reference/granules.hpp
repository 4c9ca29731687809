#pragma once

#include <vector>

#include "context/context.hpp"
#include "random.hpp"

namespace roughcut::reference {

/// Each object's conflicts under these attributes, by comparing all pairs cell by cell.
std::vector<std::int64_t> conflict_counts(const formal::Context& context, const std::vector<int>& attributes);

/// Granular entropy, or in a decision context the sum of the conflicts.
double context_score(const formal::Context& context, const std::vector<int>& attributes);

/// A seeded context of any kind, with attributes from empty to full, copied attributes and repeated objects.
formal::Context random_context(Random& random, std::size_t objects, std::size_t attributes);

}  // namespace roughcut::reference
