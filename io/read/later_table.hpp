#pragma once

#include <map>
#include <string>
#include <vector>

#include "json.hpp"
#include "read/settings.hpp"
#include "table/column.hpp"

namespace roughcut {

/// Column and unit, for numbers that were written with one.
using Units = std::map<std::string, std::string>;

/// The options of the run that made a result, repeats joined by commas.
using StoredOptions = std::map<std::string, std::string>;

/// Throws a `bad_data` Error if they are damaged.
StoredOptions stored_options(const Json& result, const std::string& path);

/// The same for the units that the result's columns were written in.
Units stored_units(const Json& result, const std::string& path);

/// Makes defaults of the stored reading options that still hold. What cells mean holds for a later table too.
/// How a file is laid out holds for the same files alone.
void carry_over(const StoredOptions& stored, Options& options, bool same_files = false);

/// The reading options that were given and hold for any other table of the run: all but --labels.
Options::Values given_reading_options(const Options& options);

/// Under --spellings merge, or for true and false, gives the column's categories the spellings that they have
/// in `known`.
void match_spellings(const Options& options, const std::vector<std::string>& known, Column& column);

}  // namespace roughcut
