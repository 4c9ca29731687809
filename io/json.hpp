#pragma once

#include <nlohmann/json_fwd.hpp>

namespace roughcut {

/// Keys keep the order in which they were set. Source files that build one include <nlohmann/json.hpp>.
using Json = nlohmann::ordered_json;

}  // namespace roughcut
