#pragma once

#include <functional>

#include "api/config.hpp"
#include "api/result.hpp"
#include "parallel/run.hpp"
#include "table/table.hpp"

namespace roughcut {

/// Collective. Supplies a table. It is told the scales of the columns that the context has by then, so that a
/// reader can give those their earlier types and spellings.
using LaterTable = std::function<Table(const std::vector<const formal::Scale*>& known)>;

/// Each field is the option of that name. The changes are made in the order of the first four.
struct UpdateConfig {
  LaterTable add_attributes = {};
  ColumnList drop_attributes = {};
  /// Places among the stored rows, from 0.
  std::vector<std::size_t> drop_rows = {};
  LaterTable add_rows = {};
  ColumnList ignore = {};
  ColumnList keep = {};
  std::optional<int> bins = {};
  bool by_position = false;
  bool fresh = false;
};

/// Collective. Carries a reduct of `mear` along as its table changes. The state is in the ContextDetails of
/// an earlier result, and the new result has the next.
Result update(const Run& run, formal::State state, const UpdateConfig& config);

}  // namespace roughcut
