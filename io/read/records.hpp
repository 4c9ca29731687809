#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "read/settings.hpp"

/// Where the records of delimited text begin and end, and the cells in them.
namespace roughcut {

struct Dialect {
  /// ' ' stands for runs of spaces and tabs.
  char separator = ',';
  Quoting quoting = Quoting::doubled;

  char quote() const { return quoting == Quoting::single ? '\'' : '"'; }
  bool is_padding(char c) const { return c == ' ' || (c == '\t' && separator != '\t'); }
};

inline bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

inline bool is_visible_ascii(char c) {
  return c > ' ' && c < '\x7f';
}

/// The place after the first line end at or after `from`, or npos.
std::size_t next_line(std::string_view text, std::size_t from);
std::size_t count_lines(std::string_view text);
/// The size of `text` without its last `lines` lines that hold anything.
std::size_t size_without_footer(std::string_view text, std::size_t lines, const Dialect& dialect);

/// What a run of whole lines holds, given whether it starts inside a quoted cell. Places are npos for none.
struct RecordBounds {
  std::size_t first_start;
  std::size_t last_start;
  bool ends_in_quotes;
};
RecordBounds record_bounds(std::string_view lines, const Dialect& dialect, bool starts_in_quotes);

/// Walks over the cells of a text that ends with a line end. Throws LineFault.
class CellCursor {
 public:
  CellCursor(std::string_view text, const Dialect& dialect)
      : at(text.data()), end(text.data() + text.size()), dialect_(dialect) {}

  const char* at;
  const char* const end;
  /// The line ends passed so far.
  std::uint64_t line = 0;

  void skip_padding() {
    while (dialect_.is_padding(*at)) ++at;
  }
  /// The cell at the cursor, unquoted and trimmed. It lasts until the next call.
  std::string_view take_cell();
  /// Steps over what follows a cell, and says whether the record has another.
  bool more_cells() {
    if (dialect_.separator == ' ') skip_padding();
    if (!is_line_end(*at)) {
      at += dialect_.separator == ' ' ? 0 : 1;
      return true;
    }
    at += *at == '\r' && at + 1 != end && at[1] == '\n' ? 2 : 1;
    ++line;
    return false;
  }
  /// Steps over a line of nothing but separators and spaces, if the cursor is at one.
  bool skip_empty_row();
  std::vector<std::string> take_record();

 private:
  std::string_view take_quoted();

  Dialect dialect_;
  std::string unquoted_;
};

/// Walks over the lines of a format whose records are lines.
struct LineCursor {
  std::string_view rest;
  std::uint64_t lines = 0;

  /// The next line, trimmed.
  std::string_view take();
  /// The line last taken, from 0.
  std::uint64_t line() const { return lines - 1; }
};

/// Text without the spaces round it, no-break spaces included.
std::string_view without_spaces(std::string_view text);

}  // namespace roughcut
