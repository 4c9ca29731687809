#pragma once

#include <algorithm>
#include <string_view>

namespace roughcut {

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

inline bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

inline bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

/// Takes pieces off the front of a text.
struct Scanner {
  std::string_view rest;

  bool done() const { return rest.empty(); }
  char peek() const { return rest.empty() ? '\0' : rest.front(); }
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }
  template <class Test>
  std::string_view take_while(const Test& test) {
    return take(std::find_if_not(rest.begin(), rest.end(), test) - rest.begin());
  }
  bool skip(char c) { return rest.starts_with(c) && !take(1).empty(); }
  void skip_blanks() { take_while(is_blank); }
};

}  // namespace roughcut
