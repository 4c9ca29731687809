#pragma once

#include "api/result.hpp"
#include "context/change.hpp"
#include "parallel/run.hpp"

namespace roughcut::formal {

/// Collective. MEAR on the state's table, from the start. `table` is what the result is to say of that.
Result reduce(const Run& run, State state, TableSummary table, std::optional<std::size_t> count = {});

/// Collective. MEAR_add and MEAR_del: the same for a state whose table has had this change, but whose
/// conflicts and selection are still the earlier ones.
Result reduce_after(const Change& change, const Run& run, State state, TableSummary table);

}  // namespace roughcut::formal
