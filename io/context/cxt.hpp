#pragma once

#include "context/scaled_table.hpp"
#include "output_file.hpp"

namespace roughcut::formal {

/// Writes these attributes of the context in Burmeister's format. Objects without names get their row
/// numbers. The caller commits the file.
void write_cxt(OutputFile& file, const ScaledTable& table, std::span<const int> attributes);

}  // namespace roughcut::formal
