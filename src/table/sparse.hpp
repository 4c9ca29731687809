#pragma once

#include "table/cleaning.hpp"

namespace roughcut {

/// Says which rows a column's values are for, if it does not have one for each. Typing and coding such a
/// column need not know: its values are the listed cells and one usual cell, in the order of their rows.
struct SparseRows {
  /// The rows of the table, or 0 if the column is dense.
  std::size_t total = 0;
  /// Each value's row.
  std::vector<std::uint32_t> listed = {};
  /// The value that also stands for every row that is not listed.
  std::size_t usual = 0;

  bool is_sparse() const { return total > 0; }
  std::size_t unlisted() const { return total - listed.size(); }
};

/// For each of a table's columns, by its place in the file. Only a column's owner knows.
using SparseColumns = std::vector<SparseRows>;

/// Gives `usual` to the rows that are not listed. The column becomes dense if that costs little more.
void fill_unlisted(std::vector<double>& values, SparseRows& sparse, std::size_t rows, double usual);

/// The column with a value for each row.
Column dense_copy(const Column& column, const SparseRows& sparse);

/// As in cleaning.hpp, for a column that may be sparse.
std::size_t count_missing(const Column& column, const SparseRows& sparse);
void keep_rows(Column& column, SparseRows& sparse, std::span<const std::uint32_t> rows);
std::string why_useless(const Column& column, const SparseRows& sparse, MissingRule missing);

}  // namespace roughcut
