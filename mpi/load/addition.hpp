#pragma once

#include "context/scale.hpp"
#include "load/load.hpp"

namespace roughcut {

/// Collective. Reads a file of an update. The `known` columns keep their kind and their spellings: text is
/// read as text, even if this file has only numbers there, and numbers with a unit as numbers. `gap_marks`
/// count beside those of the job's --na-also.
LoadedTable load_addition(Job& job, const std::string& path, const std::vector<std::string>& gap_marks,
                          const std::vector<const formal::Scale*>& known);

}  // namespace roughcut
