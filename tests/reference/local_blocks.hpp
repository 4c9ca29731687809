#pragma once

#include "fuzzy/local_blocks.hpp"
#include "reference/fuzzy.hpp"

namespace roughcut::reference {

/// The terms of a sample's rows under a subset, when each is related only to the rows of its block. `columns`
/// are those of the whole table.
std::vector<double> local_terms(const std::vector<Column>& columns, const Subset& subset,
                                const RowSample& sample, const std::vector<LocalBlock>& blocks);

/// Their weighted mean, and its gain on `base_terms` with the standard error by group.
Score local_score(const std::vector<double>& terms, const std::vector<double>& base_terms,
                  const RowSample& sample);

}  // namespace roughcut::reference
