#pragma once

#include <string_view>

/// What the first bytes of a file say about its format.
namespace roughcut {

/// Also finds the signature behind a user block, as MATLAB writes one.
bool starts_like_hdf5(std::string_view head);

bool starts_like_parquet(std::string_view head);

/// Throws LineFault, which names the format, for one that is known and not read.
void refuse_other_formats(std::string_view head);

/// Throws LineFault if the head is no text at all.
void refuse_binary(std::string_view head);

}  // namespace roughcut
