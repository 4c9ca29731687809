#pragma once

#include <string>
#include <vector>

#include "json.hpp"

namespace roughcut {

/// Sets stored selections side by side (docs/result-format.md).
Json compare_results(const std::vector<std::string>& paths);

std::string comparison_text(const Json& comparison);

}  // namespace roughcut
