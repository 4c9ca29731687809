#pragma once

#include <string>

#include "json.hpp"
#include "output_file.hpp"

namespace roughcut {

/// Any result as one page: the answer, then a section for each part that the document has.
std::string html_report(const Json& document);

/// Writes that page, and commits the file.
void write_report(const Json& document, OutputFile& file);

}  // namespace roughcut
