#pragma once

#include "table/binned_column.hpp"

namespace roughcut {

/// Whether a column nearly gives away the target: it has values that hardly occur outside one class, and that
/// most of that class has. For an ordered target, whether it explains nearly all the variance of its ranks.
bool gives_away(const BinnedColumn& column, const BinnedColumn& target);

}  // namespace roughcut
