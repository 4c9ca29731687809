#pragma once

#include <string>

/// What the name of an output file asks for, in any letter case.
namespace roughcut {

/// ".gz", ".bz2", ".xz", ".zst" or nothing.
std::string compression_ending(const std::string& name);
/// The ending before that.
std::string table_ending(const std::string& name);

/// A tab for .tsv, and else a comma.
char separator_for(const std::string& name);

/// Whether a table of this name is HDF5 and not text. Throws a usage Error for compressed HDF5, and for the
/// endings of formats that are not written.
bool names_hdf5(const std::string& name, bool if_unclear);

}  // namespace roughcut
