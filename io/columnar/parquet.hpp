#pragma once

#include <memory>
#include <span>
#include <string>

#include "output_file.hpp"
#include "read/file_layout.hpp"
#include "read/raw_column.hpp"

/// Parquet files, through Arrow. In a build without it, no_arrow.cpp refuses each call.
namespace roughcut {

/// The columns and rows that a file declares, less the row labels of pandas. Throws a bad_data Error.
FileLayout parquet_layout(const std::string& path);

/// Appends the file's columns `first`, `first + step`, ... to those of `columns` that are not null. Words are
/// marked with their row, from 1, plus `line_base`. Throws a bad_data Error.
void append_parquet_columns(const std::string& path, std::size_t first, std::size_t step,
                            std::span<RawColumn* const> columns, std::uint64_t line_base);

/// How a column is stored.
enum class ParquetType { real, whole, truth, category, date, time, duration };

/// All faults are `cannot_write` Errors.
class ParquetWriter {
 public:
  virtual ~ParquetWriter() = default;
  /// One row group's part of a column, for each column in turn. A part may have just the levels that it uses.
  virtual void write(const Column& part) = 0;
  virtual void commit() = 0;
};

/// Throws a usage Error in a build without Arrow.
void require_parquet(const std::string& path);

std::unique_ptr<ParquetWriter> make_parquet_writer(OutputFile& file, const std::vector<std::string>& names,
                                                   const std::vector<ParquetType>& types);

}  // namespace roughcut
