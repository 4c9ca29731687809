#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "json.hpp"
#include "output_file.hpp"

namespace roughcut {

/// Gets the open file's hid_t, for bulk data under /state that is no part of the document.
using StateAccess = std::function<void(std::int64_t file)>;

/// Stores a command's JSON object as plain HDF5 groups and datasets (docs/result-format.md), and commits it.
/// The items of an array must be of one type, and objects in an array must have the same keys.
void write_result(OutputFile& file, const Json& document, const StateAccess& write_state = {});

/// The object that write_result stored.
Json read_result(const std::string& path, const StateAccess& read_state = {});

}  // namespace roughcut
