#pragma once

#include <functional>

#include "filters/variable.hpp"
#include "table/table.hpp"

namespace roughcut {

/// Collective. Each owner codes its columns with `code`, which any thread may call with a column's place, and
/// every rank gets its rows of each. Sparse columns travel as lists of cells.
std::vector<Variable> deal_variables(const Comm& comm, const Table& table,
                                     const std::function<Variable(std::size_t)>& code);

/// A whole column, discretised. Sets its coding if it is cut.
Variable code_by_value(const Column& column, std::span<const std::int32_t> classes,
                       const DiscretizeSettings& settings, Coding& coding);

/// A whole column as a term, which a gap, 0, false or no lacks. Throws an Error for other categories.
Variable code_by_presence(const Column& column);

}  // namespace roughcut
