#include <charconv>

#include "read/formats.hpp"
#include "read/limits.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

std::optional<std::uint64_t> as_count(std::string_view line) {
  std::uint64_t count = 0;
  const auto [end, fault] = std::from_chars(line.data(), line.data() + line.size(), count);
  return fault == std::errc{} && end == line.data() + line.size() ? std::optional(count) : std::nullopt;
}

struct Counts {
  std::uint64_t objects;
  std::uint64_t attributes;
};

/// "B", a name or an empty line that some writers leave out, and the two counts.
std::optional<Counts> take_counts(LineCursor& cursor) {
  if (cursor.take() != "B") return std::nullopt;
  LineCursor unnamed = cursor;
  cursor.take();
  auto objects = as_count(cursor.take());
  auto attributes = as_count(cursor.take());
  if (!objects || !attributes) {
    objects = as_count(unnamed.take());
    attributes = as_count(unnamed.take());
    cursor = unnamed;
  }
  return objects && attributes ? std::optional(Counts{*objects, *attributes}) : std::nullopt;
}

}  // namespace

bool looks_like_cxt(std::string_view head) {
  LineCursor cursor{head};
  // A column named B holds counts on the next line as well.
  return take_counts(cursor) && !cursor.rest.empty() && !as_count(cursor.take());
}

std::optional<FileLayout> cxt_layout(std::string_view head, bool is_whole) {
  LineCursor cursor{head};
  const std::optional<Counts> counts = take_counts(cursor);
  if (!counts)
    throw LineFault(0, "a context starts with B, a name, and the numbers of objects and attributes");
  require_column_count(counts->attributes, cursor.line());
  if (LineCursor ahead = cursor; ahead.take().empty()) cursor = ahead;
  FileLayout layout;
  std::uint64_t objects = 0;
  for (; objects < counts->objects && !cursor.rest.empty(); ++objects)
    layout.row_names.emplace_back(cursor.take());
  while (layout.columns.size() < counts->attributes && !cursor.rest.empty()) {
    layout.columns.push_back({std::string(cursor.take()), Declared::numbers});
  }
  if (objects < counts->objects || layout.columns.size() < counts->attributes) {
    if (!is_whole) return std::nullopt;
    throw LineFault(0, "the context claims {} and {}, but the file ends before their names do",
                    counted(counts->objects, "object"), counted(counts->attributes, "attribute"));
  }
  layout.declared_rows = objects;
  layout.data_offset = head.size() - cursor.rest.size();
  layout.data_line = cursor.lines + 1;
  return layout;
}

void parse_cxt(std::string_view text, const FileLayout& layout, Block& block) {
  const std::size_t columns = layout.columns.size();
  LineCursor cursor{text};
  while (!cursor.rest.empty()) {
    const std::string_view marks = cursor.take();
    if (marks.empty()) continue;
    if (const std::size_t other = marks.find_first_not_of("Xx.?"); other != std::string_view::npos) {
      throw LineFault(cursor.line(), "mark {} of '{}' is none of X, . and ?", other + 1, excerpt(marks));
    }
    if (marks.size() != columns) {
      throw LineFault(cursor.line(), "the row has {} where the context has {}", counted(marks.size(), "mark"),
                      counted(columns, "attribute"));
    }
    double* const row = block.add_row(columns, cursor.line());
    for (std::size_t column = 0; column < columns; ++column) {
      row[column] = marks[column] == '?' ? missing_cell : marks[column] == '.' ? 0 : 1;
    }
  }
  block.lines = cursor.lines;
}

}  // namespace roughcut
