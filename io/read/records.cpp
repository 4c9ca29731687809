#include "read/records.hpp"

#include <algorithm>

#include "read/fault.hpp"
#include "read/limits.hpp"
#include "text/words.hpp"
#include "write/csv.hpp"

namespace roughcut {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Only a quote at the start of a cell opens it; any other, as in 5" disk, is text.
bool opens_cell(std::string_view text, std::size_t quote, const Dialect& dialect) {
  std::size_t start = quote;
  while (start > 0 && dialect.is_padding(text[start - 1])) --start;
  if (start == 0 || is_line_end(text[start - 1])) return true;
  return dialect.separator == ' ' ? start < quote : text[start - 1] == dialect.separator;
}

/// The length of the escape at `at` inside quotes, or 0. Its second byte is the one meant.
std::size_t escape_size(std::string_view text, std::size_t at, const Dialect& dialect) {
  if (at + 1 >= text.size()) return 0;
  if (dialect.quoting == Quoting::backslash && text[at] == '\\') {
    return text[at + 1] == '"' || text[at + 1] == '\\' ? 2 : 0;
  }
  return text[at] == dialect.quote() && text[at + 1] == dialect.quote() ? 2 : 0;
}

std::size_t closing_quote(std::string_view text, std::size_t from, const Dialect& dialect) {
  for (std::size_t at = from; at < text.size(); ++at) {
    if (dialect.quoting != Quoting::backslash && (at = text.find(dialect.quote(), at)) == none) break;
    if (escape_size(text, at, dialect) > 0) {
      ++at;
    } else if (text[at] == dialect.quote()) {
      return at;
    }
  }
  return none;
}

}  // namespace

std::size_t next_line(std::string_view text, std::size_t from) {
  if (from >= text.size()) return none;
  const std::size_t at = std::find_if(text.begin() + from, text.end(), is_line_end) - text.begin();
  if (at == text.size()) return none;
  return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
}

std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  // Counts that fit a byte let the compiler take a whole vector of bytes at once.
  for (std::size_t at = 0; at < text.size(); at += 240) {
    std::uint8_t feeds = 0;
    for (const char c : text.substr(at, 240)) feeds += c == '\n' ? 1 : 0;
    lines += feeds;
  }
  for (std::size_t at = 0; (at = text.find('\r', at)) != none; ++at) {
    lines += text.substr(at).starts_with("\r\n") ? 0 : 1;
  }
  return lines;
}

std::size_t size_without_footer(std::string_view text, std::size_t lines, const Dialect& dialect) {
  const std::string filler = std::string(" \t\r\n\x1a") + dialect.separator;
  for (; lines > 0; --lines) {
    const std::size_t last = text.find_last_not_of(filler);
    text = text.substr(0, last == none ? 0 : text.find_last_of("\r\n", last) + 1);
  }
  return text.size();
}

RecordBounds record_bounds(std::string_view lines, const Dialect& dialect, bool starts_in_quotes) {
  RecordBounds bounds{starts_in_quotes ? none : 0, starts_in_quotes ? none : 0, starts_in_quotes};
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (bounds.ends_in_quotes) {
      if ((at = closing_quote(lines, at, dialect)) == none) break;
      bounds.ends_in_quotes = false;
      continue;
    }
    const std::size_t quote = dialect.quoting == Quoting::none ? none : lines.find(dialect.quote(), at);
    const std::string_view outside = lines.substr(at, quote - at);
    const auto last_end = std::find_if(outside.rbegin(), outside.rend(), is_line_end);
    if (last_end != outside.rend()) {
      if (bounds.first_start == none) bounds.first_start = at + next_line(outside, 0);
      bounds.last_start = at + (outside.rend() - last_end);
    }
    if (quote == none) break;
    bounds.ends_in_quotes = opens_cell(lines, quote, dialect);
    at = quote;
  }
  return bounds;
}

std::string_view CellCursor::take_cell() {
  skip_padding();
  std::string_view cell;
  if (*at == dialect_.quote() && dialect_.quoting != Quoting::none) {
    cell = take_quoted();
  } else {
    const char* const start = at;
    const char other = dialect_.separator == ' ' ? '\t' : dialect_.separator;
    while (*at != dialect_.separator && *at != other && !is_line_end(*at)) ++at;
    cell = {start, at};
  }
  require_cell_size(cell, line);
  cell = without_spaces(cell);
  return cell.starts_with('\'') ? without_formula_guard(cell) : cell;
}

std::string_view CellCursor::take_quoted() {
  const std::string_view rest(at + 1, end);
  const std::size_t close = closing_quote(rest, 0, dialect_);
  if (close == none) {
    throw LineFault(line, "a quote opens here and never closes; --quote none reads quotes as text");
  }
  const std::string_view inside = rest.substr(0, close);
  unquoted_.clear();
  for (std::size_t i = 0; i < inside.size(); ++i) {
    i += escape_size(inside, i, dialect_) / 2;
    unquoted_ += inside[i];
  }
  at = rest.data() + close + 1;
  if (dialect_.separator != ' ') skip_padding();
  if (*at != dialect_.separator && !is_line_end(*at) && !dialect_.is_padding(*at)) {
    throw LineFault(line,
                    "text follows the closing quote of '{}'; double a quote inside quotes, or set --quote",
                    excerpt(inside));
  }
  line += count_lines(inside);
  return unquoted_;
}

bool CellCursor::skip_empty_row() {
  const char* next = at;
  // DOS programs end a file with 0x1a.
  while (*next == dialect_.separator || dialect_.is_padding(*next) || *next == '\x1a') ++next;
  if (!is_line_end(*next)) return false;
  at = next;
  return !more_cells();
}

std::vector<std::string> CellCursor::take_record() {
  std::vector<std::string> cells;
  do {
    require_column_count(cells.size() + 1, line);
    cells.emplace_back(take_cell());
  } while (more_cells());
  return cells;
}

std::string_view LineCursor::take() {
  const std::size_t size = std::min(next_line(rest, 0), rest.size());
  require_record_size(size, lines);
  const std::string_view taken = without_spaces(rest.substr(0, size));
  rest.remove_prefix(size);
  ++lines;
  return taken;
}

std::string_view without_spaces(std::string_view text) {
  if (text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) return text;
  for (std::size_t before = none; text.size() != before;) {
    before = text.size();
    text = trim(text);
    // No-break, narrow no-break, zero-width and ideographic spaces, and a stray byte-order mark.
    for (const std::string_view space : {"\u00a0", "\u202f", "\u200b", "\u3000", "\ufeff"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

}  // namespace roughcut
