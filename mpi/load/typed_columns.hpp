#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "job.hpp"
#include "load/table_files.hpp"
#include "table/column.hpp"

namespace roughcut {

/// What a command asks of one column.
struct ColumnRequest {
  std::string name;
  std::optional<ColumnType> forced = {};
  bool is_used = true;
  bool as_written = false;
  bool held_numbers = false;
  bool is_target = false;
};

/// Collective. Reads the files and gives each column its type. A column that may hold categories spelled like
/// numbers costs a second reading. The files' questions are added to `questions`, in one order on any number
/// of ranks. The columns' units go into `units`; one that held numbers must keep its unit.
DealtTable read_typed_columns(const World& world, TableFiles& files, std::span<const ColumnRequest> requests,
                              std::vector<std::string>& notes, std::vector<LocatedQuestion>& questions,
                              Units& units);

}  // namespace roughcut
