#include "read/stream_chunks.hpp"

#include <algorithm>
#include <utility>

#include "read/limits.hpp"

namespace roughcut {

StreamChunks::StreamChunks(TextStream stream, const FileLayout& layout, std::size_t chunk_bytes)
    : stream_(std::move(stream)),
      dialect_(layout.dialect),
      footer_lines_(layout.footer_lines),
      chunk_bytes_(chunk_bytes) {
  stream_(buffer_, layout.data_offset);
  buffer_.clear();
}

void StreamChunks::fill(std::size_t size) {
  const std::size_t ahead = footer_lines_ > 0 ? most_footer_bytes : 1;
  if (ended_ || buffer_.size() - used_ >= size + ahead) return;
  buffer_.erase(0, std::exchange(used_, 0));
  const std::size_t wanted = size + 2 * ahead - buffer_.size();
  ended_ = stream_(buffer_, wanted) < wanted;
  if (ended_) buffer_.resize(size_without_footer(buffer_, footer_lines_, dialect_));
}

std::string StreamChunks::next() {
  for (std::size_t size = chunk_bytes_;; size *= 2) {
    fill(size);
    std::string_view text = std::string_view(buffer_).substr(used_);
    if (text.size() > size) {
      // A line feed may follow a carriage return at the cut.
      text = text.substr(0, size + (text[size] == '\n' ? 1 : 0));
      const std::size_t whole = record_bounds(text, dialect_, false).last_start;
      if (whole == 0 && size <= most_record_bytes) continue;
      if (whole > 0) text = text.substr(0, whole);
    }
    used_ += text.size();
    return std::string(text);
  }
}

}  // namespace roughcut
