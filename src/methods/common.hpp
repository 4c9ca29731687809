#pragma once

#include "methods/methods.hpp"

namespace roughcut {

/// Throws unless the count lies between those of the required attributes and of the candidates. `noun` is
/// what the user calls one.
void check_count(std::optional<std::size_t> count, std::size_t required, std::size_t candidates,
                 std::string_view noun);

/// Collective. Prepares the table, keeping the required columns, and fills in the settings' `required`,
/// `count` and `announce`.
Problem prepare_for_search(const Run& run, Table table, const Config& config, SearchSettings& settings);

/// Collective. The result of the coordinator's selection, but for its details. `column_of` gives the name of
/// an attribute's column, unless each attribute is a column.
Result result_of(const Comm& comm, TableSummary table, std::vector<std::string> attributes,
                 std::string measure, Selection selection,
                 const std::function<std::string(int)>& column_of = {});

}  // namespace roughcut
