#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "columnar/folder.hpp"
#include "parallel/comm.hpp"
#include "read/file_layout.hpp"
#include "read/hdf5_table.hpp"
#include "read/input.hpp"
#include "table/sparse.hpp"

namespace roughcut {

/// One file of a table. Every rank knows all but `input`.
struct Part {
  std::string path;
  std::string name;
  /// On the coordinator.
  std::unique_ptr<Input> input;
  bool is_plain = false;
  std::uint64_t stored_bytes = 0;
  FileLayout layout;
  std::optional<Hdf5Table> hdf5;
  /// The texts of its last columns, which a Parquet file has from its folders' names.
  std::vector<std::string> partition_texts;
  /// No fewer than its rows, and its bytes of text, once a survey has counted them.
  std::optional<std::uint64_t> rows_at_most;
  std::uint64_t text_bytes = 0;

  /// If set, its columns stay sparse, and their rows are listed here.
  std::vector<SparseRows>* sparse = nullptr;

  /// Those that all parts of its table declare, if they have been found to fit.
  std::size_t rows_of_table = 0;

  /// Known once it is read.
  std::size_t rows = 0;
  std::uint64_t last_row_line = 0;
};

/// Collective. Opens a file and finds its layout.
Part open_part(const Comm& comm, const TablePath& file, const ReadSettings& settings, std::uint64_t memory);

}  // namespace roughcut
