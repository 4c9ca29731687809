#include "columnar/parquet.hpp"
#include "error.hpp"

namespace roughcut {
namespace {

[[noreturn]] void refuse(ExitCode code, const std::string& path) {
  throw Error(
      code,
      "{}: this roughcut was built without Arrow, which Parquet files need; to get one with it, run "
      "'conda env create -f environment.yml' in roughcut's source and build there, as its README shows",
      path);
}

}  // namespace

FileLayout parquet_layout(const std::string& path) {
  refuse(ExitCode::bad_data, path);
}

void append_parquet_columns(const std::string& path, std::size_t /*first*/, std::size_t /*step*/,
                            std::span<RawColumn* const> /*columns*/, std::uint64_t /*line_base*/) {
  refuse(ExitCode::bad_data, path);
}

void require_parquet(const std::string& path) {
  refuse(ExitCode::usage, path);
}

std::unique_ptr<ParquetWriter> make_parquet_writer(OutputFile& file,
                                                   const std::vector<std::string>& /*names*/,
                                                   const std::vector<ParquetType>& /*types*/) {
  refuse(ExitCode::usage, file.name());
}

}  // namespace roughcut
