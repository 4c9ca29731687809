#pragma once

#include <set>
#include <string>
#include <vector>

#include "json.hpp"

namespace roughcut {

/// Sets stored selections side by side (docs/result-format.md). `settings` are the options worth listing.
Json compare_results(const std::vector<std::string>& paths, const std::set<std::string>& settings);

std::string comparison_text(const Json& comparison);

}  // namespace roughcut
