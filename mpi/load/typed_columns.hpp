#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "job.hpp"
#include "load/table_files.hpp"
#include "read/requests.hpp"
#include "table/table.hpp"

namespace roughcut {

/// Collective. Reads the files and gives each column its type. A column that may hold categories spelled like
/// numbers costs a second reading. The files' questions are added to `questions`, in one order on any number
/// of ranks. The columns' units go into `units`; one that held numbers must keep its unit.
Table read_typed_columns(const Comm& comm, TableFiles& files, std::span<const ColumnRequest> requests,
                         std::vector<std::string>& notes, std::vector<LocatedQuestion>& questions,
                         Units& units);

}  // namespace roughcut
