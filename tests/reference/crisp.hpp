#pragma once

#include <set>
#include <vector>

#include "crisp/granules.hpp"
#include "random.hpp"
#include "rules/rule.hpp"

/// The crisp definitions of docs/reducts-and-rules.md, by brute force over pairs of rows and all subsets.
namespace roughcut::reference {

using RowSet = std::set<std::size_t>;

/// Few values and some repeated rows, so that many such tables are inconsistent. Some columns are copies,
/// and some have too many levels for a byte.
CodedTable random_coded_table(Random& random, std::size_t rows, int attributes, std::size_t classes);

std::vector<int> all_attributes(const CodedTable& table);
/// The rows equal to `row` on these attributes.
RowSet block_of(const CodedTable& table, const std::vector<int>& attributes, std::size_t row);
RowSet lower_approximation(const CodedTable& table, const std::vector<int>& attributes,
                           std::int32_t decision);
RowSet upper_approximation(const CodedTable& table, const std::vector<int>& attributes,
                           std::int32_t decision);

bool is_sufficient(const CodedTable& table, const std::vector<int>& attributes, Preserve preserve);
std::set<std::vector<int>> all_reducts(const CodedTable& table, Preserve preserve);

RowSet matches(const CodedTable& table, const std::vector<Condition>& conditions);
/// The entropy of the classes of some rows.
double class_entropy(const std::vector<std::int32_t>& classes, const RowSet& rows);

/// LEM2's greedy cover of `wanted` within `allowed`, before redundant rules go.
std::set<std::vector<Condition>> lem2_cover(const CodedTable& table, RowSet wanted, const RowSet& allowed);

/// Fayyad and Irani's cuts among some rows, which have no gaps.
std::vector<double> mdl_cuts(const std::vector<double>& values, const std::vector<std::int32_t>& classes,
                             const RowSet& rows);

}  // namespace roughcut::reference
