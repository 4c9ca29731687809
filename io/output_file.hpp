#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace roughcut {

/// An output. A plain file appears under its name whole or not at all. A stream, which is an open descriptor,
/// a named pipe or a device, is written in place. All faults are `cannot_write` Errors.
class OutputFile {
 public:
  /// Refuses at once a path that cannot be written, or would lose its content without `overwrite`. Nothing is
  /// left on disk until the first write, so a killed job leaves no litter.
  OutputFile(const std::string& path, bool overwrite);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& name() const { return name_; }
  bool is_stream() const { return is_stream_; }
  void write(std::string_view bytes);
  /// The path that holds the bytes until commit, for a library that writes by name. Not for use with `write`.
  const std::string& draft_path();
  /// Flushes the draft to disk and gives it the final name, or sends the rest of a stream and closes it.
  void commit();

 private:
  void check_stream() const;
  std::FILE* open_stream();
  void commit_stream();
  std::FILE* open_draft();
  void discard_draft();
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path path_;
  std::optional<int> descriptor_;
  bool overwrite_;
  bool is_stream_ = false;
  /// A named pipe that has not been opened, so that its reader may still be waiting.
  bool is_awaited_ = false;
  std::FILE* stream_ = nullptr;
  std::string draft_path_;
  std::FILE* draft_ = nullptr;
};

}  // namespace roughcut
