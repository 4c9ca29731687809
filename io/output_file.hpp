#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace roughcut {

/// Whether two names lead to one place, be there a file or not.
bool is_same_path(const std::string& first, const std::string& second);

/// A file that appears under its name whole or not at all. All faults are `cannot_write` Errors.
class OutputFile {
 public:
  /// Refuses at once a path that cannot be written, is one of `inputs`, or exists without `overwrite`.
  /// Nothing is left on disk until the first write, so a killed job leaves no litter.
  OutputFile(const std::string& path, bool overwrite, const std::vector<std::string>& inputs = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& name() const { return name_; }
  void write(std::string_view bytes);
  /// The path that holds the bytes until commit, for a library that writes by name.
  const std::string& draft_path();
  /// Flushes the draft to disk and gives it the final name.
  void commit();

 private:
  void open_draft();
  void discard_draft();
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path path_;
  bool overwrite_;
  std::string draft_path_;
  std::FILE* draft_ = nullptr;
};

}  // namespace roughcut
