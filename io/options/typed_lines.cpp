#include "options/typed_lines.hpp"

#include <filesystem>
#include <fstream>

#include "error.hpp"
#include "text/words.hpp"

namespace roughcut {

std::vector<NumberedLine> read_typed_lines(const std::string& path) {
  std::ifstream file(path);
  if (!file || std::filesystem::is_directory(path)) throw Error(ExitCode::no_input, "cannot open {}", path);
  std::vector<NumberedLine> lines;
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    if (line.find('\0') != std::string::npos)
      throw Error(ExitCode::usage, "{}, line {}: this is not UTF-8 text", path, number);
    const std::string_view text = trim(without_byte_order_mark(line));
    if (!text.empty() && !text.starts_with('#')) lines.push_back({number, std::string(text)});
  }
  return lines;
}

}  // namespace roughcut
