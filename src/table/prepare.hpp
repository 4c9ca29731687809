#pragma once

#include "table/preparation.hpp"
#include "table/problem.hpp"

namespace roughcut {

/// Collective. Cleans a table as docs/methods.md says. The columns at `wanted` stay, however gappy or
/// useless, and sparse ones stay sparse. A target that is set aside is named in the result, but its cells
/// play no part. Memory is O(rows) a rank beyond its columns.
Problem prepare(const Comm& comm, Table table, const Preparation& how,
                const std::vector<std::size_t>& wanted = {}, bool sets_target_aside = false);

}  // namespace roughcut
