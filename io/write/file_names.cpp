#include "write/file_names.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "error.hpp"
#include "text/unicode.hpp"

namespace roughcut {

std::string compression_ending(const std::string& name) {
  const std::string last = std::filesystem::path(folded(name)).extension();
  return last == ".gz" || last == ".bz2" || last == ".xz" || last == ".zst" ? last : "";
}

std::string table_ending(const std::string& name) {
  const std::filesystem::path path = folded(name);
  return (compression_ending(name).empty() ? path : path.stem()).extension();
}

char separator_for(const std::string& name) {
  return table_ending(name) == ".tsv" ? '\t' : ',';
}

bool names_hdf5(const std::string& name, bool if_unclear) {
  constexpr std::array unwritten{".arff",    ".cxt", ".feather", ".json", ".libsvm",
                                 ".parquet", ".svm", ".xls",     ".xlsx"};
  const std::string ending = table_ending(name);
  if (std::find(unwritten.begin(), unwritten.end(), ending) != unwritten.end()) {
    throw Error(ExitCode::usage, "{}: a table is not written as {}; {}", name, ending,
                ending == ".cxt"
                    ? "'select --method mear' writes contexts with --write-context and --write-reduced"
                    : "end its name in .csv");
  }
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
