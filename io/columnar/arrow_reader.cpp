#include <arrow/api.h>
#include <arrow/io/api.h>
#include <arrow/ipc/api.h>
#include <arrow/util/base64.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>
#include <parquet/statistics.h>

#include "columnar/arrow_cells.hpp"
#include "columnar/parquet.hpp"
#include "error.hpp"
#include "parallel/threads.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

/// Numbers are decoded and copied while they are in the cache. Each batch of text repeats its dictionary.
constexpr std::int64_t batch_of_numbers = 1 << 15;
constexpr std::int64_t batch_of_text = 1 << 20;

/// An open file. Threads may read different columns at once.
class Reader {
 public:
  explicit Reader(const std::string& path) {
    // Arrow's own allocator and threads would reserve gigabytes of address space, which clusters limit.
    arrow::MemoryPool* pool = arrow::system_memory_pool();
    parquet::ReaderProperties pages(pool);
    pages.set_page_checksum_verification(true);
    // A page at a time, and not a whole column of a row group.
    pages.set_buffer_size(4096);
    pages.enable_buffered_stream();
    PARQUET_ASSIGN_OR_THROW(const auto input, arrow::io::ReadableFile::Open(path, pool));
    auto file = parquet::ParquetFileReader::Open(input, pages);
    metadata_ = file->metadata();
    parquet::ArrowReaderProperties cells(/*use_threads=*/false);
    cells.set_pre_buffer(false);
    // In nanoseconds, Spark's year 9999 would overflow.
    cells.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    for (int leaf = 0; leaf < metadata_->num_columns(); ++leaf) cells.set_read_dictionary(leaf, true);
    PARQUET_ASSIGN_OR_THROW(reader_, parquet::arrow::FileReader::Make(pool, std::move(file), cells));
    schema_ = written_schema();
    for (int field = 0; field < schema_->num_fields(); ++field) {
      if (!schema_->field(field)->name().starts_with("__index_level_")) fields_.push_back(field);
    }
  }

  FileLayout layout() const {
    FileLayout layout;
    layout.format = Format::parquet;
    layout.has_names = true;
    layout.declared_rows = metadata_->num_rows();
    for (const int field : fields_) {
      const std::string& name = schema_->field(field)->name();
      if (!is_utf8(name)) throw std::runtime_error("a column's name is not UTF-8");
      layout.columns.push_back(layout_of(*schema_->field(field)->type()));
      ColumnLayout& column = layout.columns.back();
      column.name = composed(trim(name));
      if (column.declared != Declared::nested && is_all_null(field)) column.declared = Declared::no_values;
    }
    if (std::cmp_less(fields_.size(), schema_->num_fields()))
      layout.notes.emplace_back("left out the row labels of pandas");
    return layout;
  }

  std::size_t rows() const { return metadata_->num_rows(); }

  void append(std::size_t place, std::uint64_t line_base, RawColumn& raw) const {
    const int field = fields_.at(place);
    std::unique_ptr<parquet::arrow::ColumnReader> column;
    PARQUET_THROW_NOT_OK(reader_->GetColumn(field, &column));
    const bool is_text =
        reader_->manifest().schema_fields[field].field->type()->id() == arrow::Type::DICTIONARY;
    for (std::int64_t row = 0; row < metadata_->num_rows();) {
      std::shared_ptr<arrow::ChunkedArray> batch;
      PARQUET_THROW_NOT_OK(column->NextBatch(
          std::min(is_text ? batch_of_text : batch_of_numbers, metadata_->num_rows() - row), &batch));
      if (!batch || batch->length() == 0)
        throw std::runtime_error(
            fmt::format("column '{}' ends after {}", schema_->field(field)->name(), counted(row, "row")));
      for (const std::shared_ptr<arrow::Array>& chunk : batch->chunks()) {
        append_cells(*chunk, line_base + row + 1, raw);
        row += chunk->length();
      }
    }
  }

 private:
  /// As far as the footer tells.
  bool is_all_null(int field) const {
    if (schema_->field(field)->type()->id() == arrow::Type::NA) return true;
    for (int group = 0; group < metadata_->num_row_groups(); ++group) {
      const auto rows = metadata_->RowGroup(group);
      const auto facts =
          rows->ColumnChunk(reader_->manifest().schema_fields[field].column_index)->statistics();
      if (rows->num_rows() > 0 &&
          !(facts && facts->HasNullCount() && facts->null_count() == rows->num_rows()))
        return false;
    }
    return true;
  }

  /// The types that the writer had. Arrow's reader would forget a dictionary of numbers, and here it is asked
  /// to give all text as dictionaries.
  std::shared_ptr<arrow::Schema> written_schema() const {
    std::shared_ptr<arrow::Schema> plain;
    PARQUET_THROW_NOT_OK(parquet::arrow::FromParquetSchema(metadata_->schema(), &plain));
    const auto& notes = metadata_->key_value_metadata();
    if (!notes || !notes->Contains("ARROW:schema")) return plain;
    PARQUET_ASSIGN_OR_THROW(std::string bytes, arrow::Result<std::string>(
                                                   arrow::util::base64_decode(*notes->Get("ARROW:schema"))));
    arrow::io::BufferReader stream(arrow::Buffer::FromString(std::move(bytes)));
    arrow::ipc::DictionaryMemo dictionaries;
    PARQUET_ASSIGN_OR_THROW(const auto written, arrow::ipc::ReadSchema(&stream, &dictionaries));
    return written->field_names() == plain->field_names() ? written : plain;
  }

  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::shared_ptr<arrow::Schema> schema_;
  /// For each of the table's columns.
  std::vector<int> fields_;
};

template <class Work>
auto reading(const std::string& path, const Work& work) {
  try {
    return work(Reader(path));
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& fault) {
    const std::string_view reason = fault.what();
    throw Error(ExitCode::bad_data,
                "{}: this Parquet file cannot be read, and may be cut short or damaged: {}", path,
                printable(reason.substr(0, reason.find('\n'))));
  }
}

}  // namespace

FileLayout parquet_layout(const std::string& path) {
  return reading(path, [](const Reader& reader) { return reader.layout(); });
}

void append_parquet_columns(const std::string& path, std::size_t first, std::size_t step,
                            std::span<RawColumn* const> columns, std::uint64_t line_base) {
  reading(path, [&](const Reader& reader) {
    in_parallel(columns.size(), reader.rows() * columns.size() > cells_worth_threads, [&](std::size_t i) {
      if (columns[i] != nullptr) reader.append(first + i * step, line_base, *columns[i]);
    });
  });
}

}  // namespace roughcut
