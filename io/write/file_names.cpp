#include "write/file_names.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "columnar/parquet.hpp"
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

TableFormat format_named(const std::string& name, TableFormat if_unclear) {
  constexpr std::array unwritten{".arff", ".cxt", ".feather", ".json", ".libsvm", ".svm", ".xls", ".xlsx"};
  const std::string ending = table_ending(name);
  if (std::find(unwritten.begin(), unwritten.end(), ending) != unwritten.end()) {
    throw Error(ExitCode::usage, "{}: a table is not written as {}; {}", name, ending,
                ending == ".cxt"
                    ? "'select --method mear' writes contexts with --write-context and --write-reduced"
                    : "end its name in .csv");
  }
  const TableFormat format = ending == ".h5" || ending == ".hdf5" || ending == ".hdf" ? TableFormat::hdf5
                             : ending == ".parquet" || ending == ".pq"                ? TableFormat::parquet
                             : ending == ".csv" || ending == ".tsv"                   ? TableFormat::text
                                                                                      : if_unclear;
  if (format == TableFormat::parquet) require_parquet(name);
  if (format != TableFormat::text && !compression_ending(name).empty()) {
    throw Error(ExitCode::usage, "{}: {}, or in .csv{} for text", name,
                format == TableFormat::hdf5 ? "an HDF5 table is not compressed; end its name in .h5"
                                            : "Parquet has compression of its own; end the name in .parquet",
                compression_ending(name));
  }
  return format;
}

}  // namespace roughcut
