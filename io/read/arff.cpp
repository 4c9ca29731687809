#include <algorithm>
#include <charconv>

#include "read/date_pattern.hpp"
#include "read/formats.hpp"
#include "read/limits.hpp"
#include "read/numbers.hpp"
#include "read/scanner.hpp"
#include "table/cell_text.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

bool is_idle(std::string_view line) {
  return line.empty() || line.starts_with('%');
}

/// The words of one line, as Weka splits them.
class Tokens : public Scanner {
 public:
  Tokens(std::string_view text, std::uint64_t number) : Scanner{text}, line(number) {}

  const std::uint64_t line;
  bool was_quoted = false;

  bool at_end() {
    skip_blanks();
    return done() || peek() == '%';
  }
  bool accept(char c) {
    skip_blanks();
    return skip(c);
  }
  /// It lasts until the next call.
  std::string_view word() {
    skip_blanks();
    was_quoted = peek() == '\'' || peek() == '"';
    if (!was_quoted)
      return take_while([](char c) { return !is_blank(c) && c != ',' && c != '{' && c != '}'; });
    const char quote = take(1)[0];
    unquoted_.clear();
    while (!skip(quote)) {
      const bool escaped = skip('\\');
      if (done()) throw LineFault(line, "a quote opens here and never closes");
      const char c = take(1)[0];
      unquoted_ += !escaped ? c : c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c;
    }
    return unquoted_;
  }

 private:
  std::string unquoted_;
};

ColumnLayout declared_attribute(Tokens& tokens) {
  ColumnLayout column{std::string(tokens.word()), Declared::categories};
  require_utf8(column.name, tokens.line);
  if (tokens.accept('{')) {
    while (!tokens.accept('}')) {
      if (tokens.done() || tokens.peek() == '{') {
        throw LineFault(tokens.line, "the values of '{}' lack their closing brace", excerpt(column.name));
      }
      column.allowed.emplace_back(tokens.word());
      tokens.accept(',');
    }
    // Sorted for look-up, but for the first, which a sparse row implies.
    if (!column.allowed.empty()) std::sort(column.allowed.begin() + 1, column.allowed.end());
    return column;
  }
  const std::string type = folded(tokens.word());
  if (type == "string") return column;
  column.declared = Declared::numbers;
  if (type == "date") {
    const std::string_view pattern = tokens.at_end() ? "" : tokens.word();
    // The usual patterns are ISO 8601 already.
    if (pattern != "yyyy-MM-dd" && pattern != "yyyy-MM-dd HH:mm:ss" && pattern != "yyyy-MM-dd'T'HH:mm:ss")
      column.date_pattern = pattern;
  } else if (type != "numeric" && type != "real" && type != "integer") {
    throw LineFault(tokens.line, "the type of '{}' must be numeric, string, date or {{values}}, not '{}'",
                    excerpt(column.name), excerpt(type));
  }
  return column;
}

/// A date in ISO 8601, which means the same in every part of a table, whatever pattern each declares.
std::string iso_text(std::string_view text, const ColumnLayout& column, std::uint64_t line) {
  if (const auto moment = parse_by_pattern(text, column.date_pattern))
    return cell_text({.name = "", .quantity = moment->quantity}, moment->seconds);
  // Other text may be a mark for a gap, which typing will see.
  if (!number_value(text, '.') && !is_moment(text)) return std::string(text);
  throw LineFault(line, "'{}' does not fit the pattern '{}' that is declared for '{}'", excerpt(text),
                  excerpt(column.date_pattern), excerpt(column.name));
}

double take_value(Tokens& tokens, const FileLayout& layout, std::size_t column, Block& block) {
  const std::string_view text = tokens.word();
  if (text == "?" && !tokens.was_quoted) return missing_cell;
  if (!layout.columns[column].date_pattern.empty() && layout.columns[column].storage != Storage::dropped)
    return block.cell_of(iso_text(text, layout.columns[column], tokens.line), layout, column, tokens.line);
  const std::size_t known = block.dictionary.size();
  const double cell = block.cell_of(text, layout, column, tokens.line);
  const std::vector<std::string>& allowed = layout.columns[column].allowed;
  if (block.dictionary.size() > known && !allowed.empty() && text != allowed[0] &&
      !std::binary_search(allowed.begin() + 1, allowed.end(), text)) {
    throw LineFault(tokens.line, "'{}' is not among the values declared for '{}'", excerpt(text),
                    excerpt(layout.columns[column].name));
  }
  return cell;
}

std::vector<double> implied_row(const FileLayout& layout, std::uint64_t line, Block& block) {
  std::vector<double> row;
  for (const ColumnLayout& column : layout.columns) {
    row.push_back(block.cell_of(implied_text(column), layout, row.size(), line));
  }
  return row;
}

void take_sparse_cells(Tokens& tokens, const FileLayout& layout, double* row, Block& block) {
  for (std::size_t next = 0; !tokens.accept('}'); tokens.accept(',')) {
    if (tokens.done()) throw LineFault(tokens.line, "the row lacks its closing brace");
    const std::string_view word = tokens.word();
    std::size_t index = 0;
    const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), index);
    if (fault != std::errc{} || end != word.data() + word.size() || index < next ||
        index >= layout.columns.size()) {
      throw LineFault(tokens.line, "'{}' is no index: they rise, from 0 to at most {}", excerpt(word),
                      layout.columns.size() - 1);
    }
    block.set(row, index, take_value(tokens, layout, index, block));
    next = index + 1;
  }
}

}  // namespace

bool looks_like_arff(std::string_view head) {
  for (LineCursor cursor{head}; !cursor.rest.empty();) {
    if (const std::string_view line = cursor.take(); !is_idle(line)) {
      const std::string keyword = folded(Tokens(line, 0).take_while([](char c) { return !is_blank(c); }));
      return keyword == "@relation" || keyword == "@attribute";
    }
  }
  return head.starts_with('%');
}

std::optional<FileLayout> arff_layout(std::string_view head, bool is_whole) {
  FileLayout layout;
  LineCursor cursor{head};
  while (!cursor.rest.empty()) {
    const std::string_view line = cursor.take();
    if (is_idle(line)) continue;
    Tokens tokens(line, cursor.line());
    const std::string keyword = folded(tokens.word());
    if (keyword == "@attribute") {
      require_column_count(layout.columns.size() + 1, cursor.line());
      layout.columns.push_back(declared_attribute(tokens));
    } else if (keyword == "@data") {
      if (layout.columns.empty()) throw LineFault(cursor.line(), "no @attribute comes before @data");
      layout.data_offset = head.size() - cursor.rest.size();
      layout.data_line = cursor.lines + 1;
      std::string_view first_row;
      while (is_idle(first_row) && !cursor.rest.empty()) first_row = cursor.take();
      if (is_idle(first_row) && !is_whole) return std::nullopt;
      layout.is_sparse = first_row.starts_with('{');
      return layout;
    } else if (keyword != "@relation") {
      throw LineFault(cursor.line(), "expected @attribute or @data, not '{}'", excerpt(line));
    }
  }
  if (is_whole) throw LineFault(0, "the ARFF header has no @data line");
  return std::nullopt;
}

void parse_arff(std::string_view text, const FileLayout& layout, Block& block) {
  const std::size_t columns = layout.columns.size();
  std::vector<double> implied;
  LineCursor cursor{text};
  while (!cursor.rest.empty()) {
    const std::string_view line = cursor.take();
    if (is_idle(line)) continue;
    Tokens tokens(line, cursor.line());
    double* const row = block.add_row(columns, tokens.line);
    if (tokens.accept('{')) {
      if (implied.empty() && !block.lists_cells) implied = implied_row(layout, tokens.line, block);
      std::copy(implied.begin(), implied.end(), row);
      take_sparse_cells(tokens, layout, row, block);
      tokens.accept(',');
    } else {
      for (std::size_t column = 0; column < columns; ++column) {
        if (tokens.at_end()) {
          throw LineFault(tokens.line, "the row has {} where the table has {}", counted(column, "cell"),
                          columns);
        }
        block.set(row, column, take_value(tokens, layout, column, block));
        tokens.accept(',');
      }
    }
    if (tokens.at_end()) continue;
    if (tokens.peek() == '{') throw LineFault(tokens.line, "rows with weights are not supported");
    throw LineFault(tokens.line, "'{}' stands past the last of the {}", excerpt(tokens.rest),
                    counted(columns, "column"));
  }
  block.lines = cursor.lines;
}

}  // namespace roughcut
