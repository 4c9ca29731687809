#pragma once

#include <string>

#include "json.hpp"

namespace roughcut::formal {

/// A context's reduct for people to read: the answer, what an update changed, and the significances.
std::string context_text(const Json& document);

}  // namespace roughcut::formal
