#pragma once

#include <algorithm>

#include "table/binned_column.hpp"
#include "table/target.hpp"

/// In a time series each row resembles the one before. Any column that drifts then seems to predict a target
/// that drifts.
namespace roughcut {

/// How much the target of a row agrees with that of the next. 0 if the table is sorted by its classes.
double target_autocorrelation(const Target& target);

/// The same for a column's ranks, apart from what the target's classes explain.
double autocorrelation(const BinnedColumn& column, const Target& target);

/// Whether its values never fall, or never rise.
template <class Values>
bool is_monotone(const Values& values) {
  return std::is_sorted(values.begin(), values.end()) || std::is_sorted(values.rbegin(), values.rend());
}

/// If several series take turns row by row, their number: the target of a row is then far more like the one
/// that many rows on than like the next. Otherwise 1.
std::size_t interleaved_series(const Target& target);

/// If the table is sorted by this column: how much more the target of a row agrees with that of the next than
/// with one far off in the same run of the column. Otherwise 1.
double target_autocorrelation_within(const BinnedColumn& column, const Target& target);

/// The p-value of the tie between a column's changes and the target's, over a few short lags. Two series that
/// only drift side by side have none, however alike their levels look.
double test_changes(const BinnedColumn& column, const Target& target);

}  // namespace roughcut
