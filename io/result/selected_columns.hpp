#pragma once

#include <nlohmann/json.hpp>

#include "json.hpp"

namespace roughcut {

/// The table's columns behind a selection, which may be of terms or of a context's attributes.
inline std::vector<std::string> selected_columns(const Json& result) {
  return result.at(result.contains("selected_columns") ? "selected_columns" : "selected");
}

}  // namespace roughcut
