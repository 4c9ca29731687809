#pragma once

#include "context/scaled_table.hpp"
#include "table/table.hpp"

namespace roughcut::formal {

/// Collective. For each column, whether `test` holds of it on its owner.
std::vector<bool> columns_where(const Comm& comm, const Table& table, bool (*test)(const Column&));

bool is_identifier(const Column& column);

/// Collective. A column's cells as text, with gaps empty.
std::vector<std::string> cell_texts(const Comm& comm, const Table& table, std::size_t place);

/// The attributes that comma-separated lists name, once each. A column's name stands for all of its
/// attributes, and so does its position among `file_columns`.
std::vector<int> find_attributes(const ScaledTable& table, const std::vector<std::string>& lists,
                                 const std::string& where, const std::vector<std::string>& file_columns = {});

}  // namespace roughcut::formal
