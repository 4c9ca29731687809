#include "write/file_names.hpp"

#include <filesystem>

#include "error.hpp"
#include "read/unicode.hpp"

namespace roughcut {

std::string compression_ending(const std::string& name) {
  const std::string last = std::filesystem::path(folded(name)).extension();
  return last == ".gz" || last == ".bz2" || last == ".xz" || last == ".zst" ? last : "";
}

std::string table_ending(const std::string& name) {
  const std::filesystem::path path = folded(name);
  return (compression_ending(name).empty() ? path : path.stem()).extension();
}

bool names_hdf5(const std::string& name, bool if_unclear) {
  const std::string ending = table_ending(name);
  const bool is_hdf5 = ending == ".h5" || ending == ".hdf5" || ending == ".hdf" ||
                       (if_unclear && ending != ".csv" && ending != ".tsv");
  if (is_hdf5 && !compression_ending(name).empty()) {
    throw Error(ExitCode::usage,
                "{}: an HDF5 table is not compressed; end its name in .h5, or in .csv{} for text", name,
                compression_ending(name));
  }
  return is_hdf5;
}

}  // namespace roughcut
