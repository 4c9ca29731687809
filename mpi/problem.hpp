#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "job.hpp"
#include "load/load.hpp"
#include "options/column_names.hpp"
#include "search/scorer.hpp"
#include "table/cleaning.hpp"
#include "table/target.hpp"

namespace roughcut {

/// A cleaned table, ready for an engine. Every rank has all of it but the attributes' cells.
struct Problem {
  /// The candidates, in the file's order. Gaps are still gaps; engines apply `missing`.
  DealtTable attributes;
  MissingRule missing = MissingRule::value;
  Target target;
  /// Each row's value of --group, coded from 0, or nothing. Rows with a gap there form one group.
  std::vector<std::int32_t> groups;
  /// Each row's place among the file's rows, from 0.
  std::vector<std::uint32_t> source_rows;

  /// The file's columns, and for each its attribute or -1.
  std::vector<std::string> source_names;
  std::vector<int> attribute_of;
  /// Column and reason.
  std::vector<std::pair<std::string, std::string>> dropped;
  std::size_t rows_without_target = 0;
  std::size_t rows_too_gappy = 0;
  std::size_t rows_interpolated = 0;
  std::size_t filled_cells = 0;
  std::string fingerprint;
  std::vector<std::string> notes;

  std::size_t rows() const { return attributes.rows; }
};

/// Collective. Cleans a table as `preparing_options` say (docs/methods.md). The columns at `wanted` stay,
/// however gappy or useless. Memory is O(rows) a rank beyond its columns.
Problem prepare(Job& job, LoadedTable loaded, const std::vector<std::size_t>& wanted = {});

/// Keeps these rows, which must ascend and leave every class some. For a target of classes, and no groups.
void keep_rows(Problem& problem, std::span<const std::uint32_t> rows);

/// The members of lists such as "A,B:3", with `attribute` the place among `columns`.
Subset parse_members(const ColumnNames& columns, const std::vector<std::string>& lists,
                     const std::string& where);

/// Turns places among the file's columns into attributes. Throws for one that is the target, or left out.
Subset as_attributes(const Problem& problem, Subset columns, const std::string& where);

/// Adds what every result says of its table: input, target, rows, dropped and notes.
void describe_problem(const Job& job, const Problem& problem, Json& document);

}  // namespace roughcut
