#pragma once

#include <string>

#include "json.hpp"

namespace roughcut {

/// Any result as one page: the answer, then a section for each part that the document has.
std::string html_report(const Json& document);

}  // namespace roughcut
