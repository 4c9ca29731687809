#pragma once

#include "table/column.hpp"

namespace roughcut {

/// Gives `usual` to the rows that are not listed. The column becomes dense if that costs little more.
void fill_unlisted(std::vector<double>& values, SparseRows& sparse, std::size_t rows, double usual);

/// The column with a value for each row.
Column dense_copy(const Column& column);

}  // namespace roughcut
