#include <arrow/api.h>
#include <arrow/io/file.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>

#include <cmath>

#include "columnar/parquet.hpp"
#include "error.hpp"

namespace roughcut {
namespace {

std::shared_ptr<arrow::DataType> arrow_type(ParquetType type) {
  constexpr auto micro = arrow::TimeUnit::MICRO;
  return std::array{arrow::float64(),        arrow::int64(),
                    arrow::boolean(),        arrow::dictionary(arrow::int32(), arrow::utf8()),
                    arrow::timestamp(micro), arrow::time64(micro),
                    arrow::duration(micro)}
      .at(static_cast<std::size_t>(type));
}

template <class Builder, class ValueOf>
std::shared_ptr<arrow::Array> built(std::span<const double> cells, const ValueOf& value_of) {
  Builder builder(arrow::system_memory_pool());
  PARQUET_THROW_NOT_OK(builder.Reserve(std::ssize(cells)));
  for (const double cell : cells)
    is_missing(cell) ? builder.UnsafeAppendNull() : builder.UnsafeAppend(value_of(cell));
  PARQUET_ASSIGN_OR_THROW(auto array, builder.Finish());
  return array;
}

std::shared_ptr<arrow::Array> array_of(const Column& column, ParquetType type) {
  if (type == ParquetType::real) return built<arrow::DoubleBuilder>(column.values, std::identity());
  if (type == ParquetType::truth) {
    return built<arrow::BooleanBuilder>(column.values, [&](double level) {
      return column.levels[static_cast<std::size_t>(level)] == "True";
    });
  }
  if (type == ParquetType::category) {
    arrow::StringBuilder levels(arrow::system_memory_pool());
    PARQUET_THROW_NOT_OK(levels.AppendValues(column.levels));
    PARQUET_ASSIGN_OR_THROW(const auto texts, levels.Finish());
    const auto codes = built<arrow::Int32Builder>(
        column.values, [](double level) { return static_cast<std::int32_t>(level); });
    return std::make_shared<arrow::DictionaryArray>(arrow_type(type), codes, texts);
  }
  const double ticks = type == ParquetType::whole ? 1 : 1e6;
  const auto wholes =
      built<arrow::Int64Builder>(column.values, [&](double cell) { return std::llround(cell * ticks); });
  PARQUET_ASSIGN_OR_THROW(auto array, wholes->View(arrow_type(type)));
  return array;
}

class ArrowWriter : public ParquetWriter {
 public:
  ArrowWriter(OutputFile& file, const std::vector<std::string>& names, std::vector<ParquetType> types)
      : output_(file), types_(std::move(types)) {
    arrow::FieldVector fields;
    for (std::size_t place = 0; place < names.size(); ++place)
      fields.push_back(arrow::field(names[place], arrow_type(types_[place])));
    guarded([&] {
      arrow::MemoryPool* pool = arrow::system_memory_pool();
      parquet::WriterProperties::Builder pages;
      pages.memory_pool(pool)->compression(parquet::Compression::SNAPPY)->enable_page_checksum();
      PARQUET_ASSIGN_OR_THROW(stream_, arrow::io::FileOutputStream::Open(file.draft_path()));
      PARQUET_ASSIGN_OR_THROW(writer_,
                              parquet::arrow::FileWriter::Open(
                                  arrow::Schema(fields), pool, stream_, pages.build(),
                                  parquet::ArrowWriterProperties::Builder().store_schema()->build()));
    });
  }

  void write(const Column& part) override {
    const std::size_t place = written_++ % types_.size();
    guarded([&] {
      if (place == 0) PARQUET_THROW_NOT_OK(writer_->NewRowGroup());
      PARQUET_THROW_NOT_OK(writer_->WriteColumnChunk(*array_of(part, types_[place])));
    });
  }

  void commit() override {
    guarded([&] {
      PARQUET_THROW_NOT_OK(writer_->Close());
      PARQUET_THROW_NOT_OK(stream_->Close());
    });
    output_.commit();
  }

 private:
  template <class Work>
  void guarded(const Work& work) const {
    try {
      work();
    } catch (const parquet::ParquetException& fault) {
      throw Error(ExitCode::cannot_write, "cannot write {}: {}", output_.name(), fault.what());
    }
  }

  OutputFile& output_;
  std::vector<ParquetType> types_;
  std::shared_ptr<arrow::io::FileOutputStream> stream_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  std::size_t written_ = 0;
};

}  // namespace

void require_parquet(const std::string& /*path*/) {}

std::unique_ptr<ParquetWriter> make_parquet_writer(OutputFile& file, const std::vector<std::string>& names,
                                                   const std::vector<ParquetType>& types) {
  return std::make_unique<ArrowWriter>(file, names, types);
}

}  // namespace roughcut
