#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "table/binned_column.hpp"

/// How much more alike two rows or columns are than chance would make them: 0 for no more, and 1 for equal.
namespace roughcut {

using RowPairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// Over these pairs: the correlation of `ordered` values, and else Cohen's κ of codes from 0.
double agreement(std::span<const double> values, bool ordered, const RowPairs& pairs);

/// In bits, between two columns' grid places on the same rows.
double mutual_information(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b);

/// The share of a column that `original` gives away, judged by their grid places on the same rows: the larger
/// of Goodman and Kruskal's λ and, for two numbers, r².
double resemblance(std::span<const std::uint8_t> places, std::span<const std::uint8_t> original,
                   bool both_ordered);

/// The intraclass correlation within groups, which are coded from 0 and have these sizes. It is the largest
/// of those of the column's ranks, their distance from the median, and its gaps.
double intraclass_correlation(const BinnedColumn& column, std::span<const std::int32_t> groups,
                              std::span<const std::uint32_t> sizes);

}  // namespace roughcut
