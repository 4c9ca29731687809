#include "load/part.hpp"

#include "read/fault.hpp"
#include "read/limits.hpp"
#include "read/signatures.hpp"

namespace roughcut {

Part open_part(const Comm& comm, const std::string& path, const ReadSettings& settings,
               std::uint64_t memory) {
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
