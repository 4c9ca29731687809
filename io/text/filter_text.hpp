#pragma once

#include <string>

#include "json.hpp"

namespace roughcut {

/// A filter's result for people to read: the selection with its scores, and any spaces, votes and clusters.
std::string filter_text(const Json& document);

}  // namespace roughcut
