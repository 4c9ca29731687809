#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "load/part.hpp"
#include "read/stream_chunks.hpp"

namespace roughcut {

/// Hands out the rows of a text file in rounds of chunks of whole records. In a round each rank gets
/// `per_rank()` chunks, some perhaps empty, and the ranks' chunks follow each other in the file.
/// Each rank reads its own byte ranges of a plain file; the coordinator reads and deals any other.
class Chunks {
 public:
  /// Collective.
  Chunks(const Comm& comm, const Part& part, std::size_t chunk_bytes);

  std::size_t per_rank() const { return per_rank_; }
  /// No fewer than the rows, if known before they are read.
  std::optional<std::uint64_t> lines() const { return lines_; }
  /// Collective. Starts a round, unless the file has ended.
  bool next_round();
  /// How much of the file the rounds so far cover, roughly.
  double share_read() const { return share_read_; }
  /// Whether this round has work for more than one thread here.
  bool has_several() const;
  /// This rank's chunk of the round, ended with a line end. Threads may fetch different chunks at once.
  std::string_view fetch(std::size_t slot);

 private:
  void find_record_starts(const Part& part, std::size_t chunk_bytes);

  const Comm& comm_;
  std::size_t per_rank_;
  std::vector<std::string> texts_;
  std::optional<std::uint64_t> lines_;
  double share_read_ = 0;

  std::unique_ptr<PlainFile> file_;
  /// Each chunk's first byte, and then the end of the last.
  std::vector<std::uint64_t> starts_;
  std::uint64_t most_bytes_ = 0;
  std::size_t rounds_ = 0;
  std::size_t first_own_ = 0;

  std::uint64_t stored_bytes_;
  std::uint64_t bytes_taken_ = 0;
  std::optional<StreamChunks> stream_;
};

}  // namespace roughcut
