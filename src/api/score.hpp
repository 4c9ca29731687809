#pragma once

#include "api/config.hpp"
#include "fuzzy/scoring.hpp"
#include "parallel/run.hpp"
#include "table/summary.hpp"
#include "table/table.hpp"

namespace roughcut {

struct NamedSubset {
  /// An item may be COLUMN:WEIGHT.
  ColumnList columns;
  /// What a message about it starts with.
  std::string where = "--attributes";
};

/// What a subset's relation says of each row that was used.
struct RowScores : RowReport {
  /// Their places in the table that was given.
  std::vector<std::uint32_t> rows;
  Target target;
};

/// Whole on the coordinator alone.
struct Scores {
  TableSummary table;
  std::vector<std::string> attributes;
  Measure measure;
  /// Less their members of weight 0.
  std::vector<Subset> subsets;
  std::vector<double> values = {};
  std::optional<RowScores> rows = {};
};

/// Collective. Measures each subset under the config's relation. `with_rows` adds the first one's terms.
Scores score(const Run& run, Table table, const Config& config, const std::vector<NamedSubset>& subsets,
             bool with_rows = false);

/// Throws what `score` would for the config alone.
void check_scoring(const Config& config, bool with_rows);

}  // namespace roughcut
