#pragma once

#include <memory>
#include <string_view>

#include "output_file.hpp"

namespace roughcut {

/// Writes text to a file, compressed if its name ends in .gz, .bz2, .xz or .zst.
class TextWriter {
 public:
  explicit TextWriter(OutputFile& file);
  ~TextWriter();

  void write(std::string_view text);
  /// Ends the text and commits the file. Without this call no file appears.
  void commit();

 private:
  struct Chain;

  OutputFile& file_;
  std::unique_ptr<Chain> chain_;
};

}  // namespace roughcut
