#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "table/column.hpp"

namespace roughcut {

enum class MissingRule { value, mean, any };

std::size_t count_missing(std::span<const double> values);
std::size_t count_missing(const Column& column);

/// Keeps these rows, which must ascend. Levels that no row has any more stay listed.
void keep_rows(Column& column, std::span<const std::uint32_t> rows);

/// The mean of the known values, or `missing_cell` if there are none.
double known_mean(std::span<const double> values);

/// Whole numbers that rise with every row, most often by 1. Such a column gives away the class of a sorted
/// file.
bool is_row_counter(const Column& column);

/// Whole numbers that are all different, and so close together that chance would repeat many. Ids given out
/// in order give away the class of a table that was once sorted, however it was shuffled since.
bool is_serial_number(const Column& column);

/// Whether a column of categories has a value, or gaps, in many rows that lean to one class beyond chance.
bool has_telling_placeholder(const Column& column, std::span<const std::int32_t> classes);

/// Why the column can tell nothing (one value, or an identifier), or nothing if it may.
std::string why_useless(const Column& column, MissingRule missing);

}  // namespace roughcut
