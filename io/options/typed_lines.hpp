#pragma once

#include <string>
#include <vector>

namespace roughcut {

struct NumberedLine {
  int number;
  std::string text;
};

/// The trimmed lines of a small file that people type, but for empty ones and those that start with '#'.
std::vector<NumberedLine> read_typed_lines(const std::string& path);

}  // namespace roughcut
