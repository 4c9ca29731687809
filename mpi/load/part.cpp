#include "load/part.hpp"

#include <algorithm>

#include "columnar/parquet.hpp"
#include "read/fault.hpp"
#include "read/limits.hpp"
#include "read/signatures.hpp"

namespace roughcut {

namespace {

void open_parquet(const Comm& comm, const TablePath& file, Part& part) {
  comm.together([&] { part.layout = parquet_layout(file.path); });
  std::vector<ColumnLayout>& columns = part.layout.columns;
  if (columns.empty()) return;
  for (const auto& partition : file.partitions) {
    const auto is_it = [&](const ColumnLayout& column) { return column.name == partition.first; };
    if (std::any_of(columns.begin(), columns.end(), is_it)) continue;
    columns.push_back({.name = partition.first, .may_hold_codes = false});
    part.partition_texts.push_back(partition.second);
  }
}

}  // namespace

Part open_part(const Comm& comm, const TablePath& file, const ReadSettings& settings, std::uint64_t memory) {
  const std::string& path = file.path;
  Part part;
  part.path = path;
  part.name = input_name(path);
  TextStream stream;
  comm.on_coordinator([&] {
    part.input = std::make_unique<Input>(path, settings.encoding, memory);
    stream = part.input->open();
  });
  part.is_plain = comm.broadcast_value(part.input && part.input->is_plain());
  part.stored_bytes = comm.broadcast_value(part.input ? part.input->size() : 0);

  // Every rank infers the layout from the same head, which grows until it tells enough.
  std::string head;
  for (std::size_t size = std::size_t{1} << 17;; size *= 2) {
    comm.on_coordinator([&] { stream(head, size - head.size()); });
    comm.broadcast(head);
    if (part.is_plain && (starts_like_hdf5(head) || settings.format == Format::hdf5)) {
      comm.together([&] { part.hdf5.emplace(path, settings); });
      part.layout = part.hdf5->layout();
      return part;
    }
    // One that was cut short may not have even its signature.
    const bool may_be_parquet =
        head.starts_with(std::string_view("PAR1").substr(0, head.size())) && path.ends_with(".parquet");
    if (part.is_plain &&
        (starts_like_parquet(head) || may_be_parquet || settings.format == Format::parquet)) {
      open_parquet(comm, file, part);
      return part;
    }
    const bool is_whole = head.size() < size;
    // A line feed may follow a carriage return at the head's end.
    const std::string lines =
        is_whole ? head + '\n' : head.substr(0, head.find_last_of("\r\n", size - 2) + 1);
    try {
      auto layout = lines.empty() ? std::nullopt : find_layout(lines, is_whole, settings);
      if (layout) {
        part.layout = std::move(*layout);
        return part;
      }
      if (size > 2 * most_record_bytes || (lines.empty() && size > most_record_bytes)) {
        throw LineFault(0, "a row or the header is longer than the limit of {} MiB", most_record_bytes >> 20);
      }
    } catch (const LineFault& fault) {
      throw fault.in(part.name);
    }
  }
}

}  // namespace roughcut
