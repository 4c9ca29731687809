#pragma once

#include "context/scaled_table.hpp"
#include "job.hpp"

namespace roughcut::formal {

/// Collective. Scales the columns of --add-attributes into the table. The file must line up with the table:
/// in its number of rows, and in their names and classes if it gives those. Returns the reader's notes.
/// `gap_marks` count beside those of the job's --na-also.
std::vector<std::string> add_attributes(Job& job, const std::vector<std::string>& gap_marks,
                                        ScaledTable& table);

/// Collective. Scales the rows of --add-rows into the table, matching columns by name. Returns the reader's
/// notes.
std::vector<std::string> add_rows(Job& job, const std::vector<std::string>& gap_marks, ScaledTable& table);

}  // namespace roughcut::formal
