#pragma once

#include <map>
#include <string>
#include <vector>

#include "load/load.hpp"

namespace roughcut {

/// The options of the run that made a result, repeats joined by commas.
using StoredOptions = std::map<std::string, std::string>;

/// Throws a `bad_data` Error if they are damaged.
StoredOptions stored_options(const Json& result, const std::string& path);

/// The same for the units that the result's columns were written in.
Units stored_units(const Json& result, const std::string& path);

/// Makes defaults of the stored reading options that still hold. What cells mean holds for a later table too.
/// How a file is laid out holds for the same files alone.
void carry_over(const StoredOptions& stored, Options& options, bool same_files = false);

/// Collective. As `load_columns`, or all columns if none are chosen. The columns named in `held_numbers` are
/// numeric if their cells share a unit, however few they are.
LoadedTable load_later_table(Job& job, const std::vector<std::string>& paths, const ColumnChoice& choice,
                             const std::vector<std::string>& held_numbers);

/// Under --spellings merge, gives the column's categories the spellings that they have in `known`.
void match_spellings(const Options& options, const std::vector<std::string>& known, Column& column);

}  // namespace roughcut
