#pragma once

#include <cstdint>
#include <string>

#include "read/file_layout.hpp"
#include "read/input.hpp"

namespace roughcut {

/// Cuts the rows of a text that can only be read in order into chunks of whole records.
class StreamChunks {
 public:
  StreamChunks(TextStream stream, const FileLayout& layout, std::size_t chunk_bytes);

  /// The next chunk, or nothing at the end. One with a record past the limit is the last.
  std::string next();

 private:
  void fill(std::size_t size);

  TextStream stream_;
  Dialect dialect_;
  std::size_t footer_lines_;
  std::size_t chunk_bytes_;
  std::string buffer_;
  std::size_t used_ = 0;
  bool ended_ = false;
};

/// A footer lies within this many bytes of the end.
inline constexpr std::size_t most_footer_bytes = std::size_t{4} << 20;

}  // namespace roughcut
