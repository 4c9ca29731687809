#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "error.hpp"
#include "text/unicode.hpp"

namespace roughcut {

/// Bad input, found by a parser that knows neither the file nor where in it the parser's text lies.
class LineFault : public std::runtime_error {
 public:
  /// `line` counts from 0 within the parser's text.
  template <class... Args>
  LineFault(std::uint64_t line, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), line_(line) {}

  std::uint64_t line() const { return line_; }
  Error in(std::string_view file, std::uint64_t first_line = 1) const {
    return {ExitCode::bad_data, "{}, line {}: {}", file, first_line + line_, what()};
  }

 private:
  std::uint64_t line_;
};

/// Throws a LineFault unless `text` is UTF-8 without NUL bytes.
inline void require_utf8(std::string_view text, std::uint64_t line) {
  if (std::all_of(text.begin(), text.end(), [](unsigned char c) { return c > 0 && c < 0x80; })) return;
  if (text.find('\0') != std::string_view::npos)
    throw LineFault(line, "a NUL byte is no part of a text table");
  if (!is_utf8(text))
    throw LineFault(line, "the text is not UTF-8; name its encoding, as in --encoding windows-1252");
}

/// The start of a cell, short enough for a message.
inline std::string excerpt(std::string_view text) {
  std::size_t size = 40;
  if (text.size() <= size) return std::string(text);
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xc0) == 0x80) --size;
  return std::string(text.substr(0, size)) + "...";
}

}  // namespace roughcut
