#pragma once

#include <string>
#include <vector>

#include "related/row_probe.hpp"
#include "table/problem.hpp"

/// The kinds of related rows that come in sets.
namespace roughcut {

/// Rows that resemble each other, by each row's set. Sets are numbered by their first rows.
struct RowSets {
  std::vector<std::int32_t> of_row;
  /// The attributes that they are alike on, unless it is all of them.
  std::vector<int> attributes = {};
};

/// Collective. Rows that are copies but for some noise, in all the probe's attributes.
std::optional<RowSets> find_near_copies(const Comm& comm, const RowProbe& probe);

/// Collective. The same in just some of the numbers, where the rows of a set agree on the target.
std::optional<RowSets> find_partial_copies(const Comm& comm, const Problem& problem, const BinnedTable& table,
                                           const std::vector<Variety>& varieties, const RowProbe& probe);

/// Collective. Rows that agree exactly on several unrelated attributes, and on the target.
std::optional<RowSets> find_entities(const Comm& comm, const Problem& problem, const BinnedTable& table,
                                     const std::vector<Variety>& varieties);

/// How much the target of a row agrees with that of the last row before it in its set.
double target_agreement(const Target& target, const std::vector<std::int32_t>& sets);

}  // namespace roughcut
