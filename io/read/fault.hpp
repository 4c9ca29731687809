#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "error.hpp"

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

/// The start of a cell, short enough for a message.
inline std::string excerpt(std::string_view text) {
  std::size_t size = 40;
  if (text.size() <= size) return std::string(text);
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xc0) == 0x80) --size;
  return std::string(text.substr(0, size)) + "...";
}

}  // namespace roughcut
