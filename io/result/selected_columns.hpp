#pragma once

#include <nlohmann/json.hpp>

#include "error.hpp"
#include "json.hpp"

namespace roughcut {

/// The table's columns behind a selection, which may be of terms or of a context's attributes. Throws a
/// bad_data Error if the result from `path` is no selection.
inline std::vector<std::string> selected_columns(const Json& result, const std::string& path) {
  if (!result.contains("selected")) throw Error(ExitCode::bad_data, "{} holds no selection of columns", path);
  return result.at(result.contains("selected_columns") ? "selected_columns" : "selected");
}

}  // namespace roughcut
