#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace roughcut {

/// Appends up to `count` more bytes of a text to `text`, and returns how many. Fewer than asked is the end.
using TextStream = std::function<std::size_t(std::string& text, std::size_t count)>;

/// A file that any rank may read at any offset.
class PlainFile {
 public:
  explicit PlainFile(std::string path);
  PlainFile(const PlainFile&) = delete;
  PlainFile& operator=(const PlainFile&) = delete;
  ~PlainFile();

  /// Replaces `bytes` with those from `begin` up to `end`, which the file must have.
  void read(std::uint64_t begin, std::uint64_t end, std::string& bytes) const;

 private:
  std::string path_;
  int descriptor_;
};

/// The name under which messages speak of a path; "-" is standard input.
std::string input_name(const std::string& path);

/// A file, a pipe or standard input, as UTF-8 text that can be read more than once.
class Input {
 public:
  /// What cannot be read twice, or needs another encoding, is held in memory, up to `memory` bytes.
  Input(const std::string& path, const std::string& encoding, std::uint64_t memory);

  /// Whether the text is the file's own bytes, so that PlainFile can read it.
  bool is_plain() const { return !held_ && compression_ == Compression::none; }
  /// The bytes stored, before any decompression.
  std::uint64_t size() const { return size_; }
  /// The text from its start. The stream must not outlive this object.
  /// It adds the stored bytes that it has used to `bytes_taken`, if given.
  TextStream open(std::uint64_t* bytes_taken = nullptr) const;

 private:
  enum class Compression { none, gzip, bzip2, xz, zstd };

  static Compression compression_of(std::string_view start);
  void hold(std::string bytes);

  std::string path_;
  std::uint64_t size_ = 0;
  Compression compression_ = Compression::none;
  std::unique_ptr<std::string> held_;
};

}  // namespace roughcut
