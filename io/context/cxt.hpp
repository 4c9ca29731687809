#pragma once

#include "context/scaled_table.hpp"
#include "write/text_writer.hpp"

namespace roughcut::formal {

/// Writes these attributes of the context in Burmeister's format. Objects without names get their row
/// numbers. The caller commits the file.
void write_cxt(TextWriter& file, const ScaledTable& table, std::span<const int> attributes);

}  // namespace roughcut::formal
