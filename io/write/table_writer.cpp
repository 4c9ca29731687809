#include "write/table_writer.hpp"

#include <cerrno>
#include <cstring>

#include "error.hpp"
#include "hdf5/values.hpp"
#include "read/table_format.hpp"

namespace roughcut {
namespace {

using h5::check;
using h5::Handle;

constexpr hsize_t most_chunk_cells = 1 << 20;

/// Chunks lie within one column, so that a rank reads nothing but its own columns.
Handle create_cells(hid_t file, const char* name, hid_t type, hsize_t columns, hsize_t rows) {
  const std::array shape{columns, rows};
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  if (columns > 0 && rows > 0) {
    // Even pieces, since the last chunk takes up its full size.
    const hsize_t pieces = (rows + most_chunk_cells - 1) / most_chunk_cells;
    const std::array<hsize_t, 2> chunk{1, (rows + pieces - 1) / pieces};
    check(H5Pset_chunk(creation, 2, chunk.data()));
    check(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
  }
  const Handle space(H5Screate_simple(2, shape.data(), nullptr));
  return Handle(H5Dcreate2(file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
}

}  // namespace

template <class Work>
void TableWriter::guarded(const Work& work) const {
  errno = 0;
  try {
    work();
  } catch (const h5::Failure& failure) {
    throw Error(ExitCode::cannot_write, "cannot write {}: {}", output_.name(),
                errno != 0 ? std::strerror(errno) : failure.what());
  }
}

TableWriter::TableWriter(OutputFile& file, const Table& table) : output_(file) {
  std::vector<std::string> types;
  hsize_t categorical = 0;
  for (const Column& column : table.columns) {
    const bool is_category = column.type == ColumnType::categorical;
    types.emplace_back(table_format::types[is_category ? table_format::category_type
                                                       : static_cast<std::size_t>(column.quantity)]);
    categorical += is_category ? 1 : 0;
  }
  guarded([&] {
    file_ = h5::create_file(file.draft_path());
    h5::write_attribute(*file_, table_format::version_attribute, table_format::version);
    h5::write_list(*file_, "names", table.names());
    h5::write_list(*file_, "types", types);
    datasets_[0] = create_cells(*file_, "numbers", H5T_IEEE_F64LE, types.size() - categorical, table.rows);
    datasets_[1] = create_cells(*file_, "codes", H5T_STD_I32LE, categorical, table.rows);
    levels_ = h5::create_group(*file_, "levels");
  });
}

void TableWriter::write(const Column& column) {
  const bool is_category = column.type == ColumnType::categorical;
  std::vector<std::int32_t> codes(is_category ? column.values.size() : 0);
  for (std::size_t row = 0; row < codes.size(); ++row) {
    codes[row] = is_missing(column.values[row]) ? -1 : static_cast<std::int32_t>(column.values[row]);
  }
  guarded([&] {
    const hid_t dataset = *datasets_[is_category];
    const table_format::Slab slab(dataset, {written_[is_category]++, 0}, {1, column.values.size()});
    check(H5Dwrite(dataset, is_category ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE, slab.memory, slab.file,
                   H5P_DEFAULT, is_category ? static_cast<const void*>(codes.data()) : column.values.data()));
    if (is_category) h5::write_list(*levels_, std::to_string(written_[0] + written_[1]), column.levels);
  });
}

void TableWriter::commit() {
  guarded([&] {
    for (std::optional<Handle>& dataset : datasets_) dataset->close();
    levels_->close();
    file_->close();
  });
  output_.commit();
}

}  // namespace roughcut
