#pragma once

#include <filesystem>
#include <string>

#include "read/unicode.hpp"

/// What the name of an output file asks for.
namespace roughcut {

/// The ending in lower case, looking past that of a compression.
inline std::string table_ending(const std::string& name) {
  const std::filesystem::path path = folded(name);
  const std::filesystem::path last = path.extension();
  return last == ".gz" || last == ".bz2" || last == ".xz" || last == ".zst" ? path.stem().extension() : last;
}

inline bool names_hdf5(const std::string& name) {
  const std::string ending = table_ending(name);
  return ending == ".h5" || ending == ".hdf5" || ending == ".hdf";
}

inline bool names_delimited_text(const std::string& name) {
  return table_ending(name) == ".csv" || table_ending(name) == ".tsv";
}

}  // namespace roughcut
