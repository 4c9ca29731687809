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

enum class TableFormat { text, hdf5, parquet };

/// The format of a table of this name. Throws a usage Error for compression of any but text, and for the
/// endings of formats that are not written.
TableFormat format_named(const std::string& name, TableFormat if_unclear = TableFormat::text);

}  // namespace roughcut
