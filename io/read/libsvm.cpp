#include <algorithm>
#include <charconv>

#include "read/formats.hpp"
#include "read/limits.hpp"
#include "read/numbers.hpp"
#include "read/scanner.hpp"

namespace roughcut {
namespace {

/// Each column takes some hundreds of bytes, and is listed in a result, even if it has no cell.
constexpr std::int64_t most_unlisted_columns = 100'000;

std::string_view take_word(Scanner& scanner) {
  scanner.skip_blanks();
  if (scanner.peek() == '#') return {};
  return scanner.take_while([](char c) { return !is_blank(c); });
}

/// Calls `visit` with the index and the value's text of each pair that follows a row's label.
template <class Visit>
void for_each_pair(Scanner scanner, std::uint64_t line, const Visit& visit) {
  std::size_t next = 0;
  for (std::string_view pair = take_word(scanner); !pair.empty(); pair = take_word(scanner)) {
    if (pair.starts_with("qid:")) continue;
    const char* const end = pair.data() + pair.size();
    std::size_t index = 0;
    const auto [colon, fault] = std::from_chars(pair.data(), end, index);
    if (fault == std::errc::invalid_argument || end - colon < 2 || *colon != ':') {
      throw LineFault(line, "expected INDEX:VALUE, not '{}'", excerpt(pair));
    }
    require_column_count(fault == std::errc{} ? index : most_columns + 1, line);
    if (index < next) throw LineFault(line, "indices must rise, but {} follows {}", index, next - 1);
    next = index + 1;
    visit(index, std::string_view(colon + 1, end));
  }
}

/// A number, or whole numbers between commas. 2024-01-31, as before a time like 10:15, is neither.
bool is_label(std::string_view word) {
  return number_value(word, '.') ||
         (word.find_first_not_of("0123456789,") == std::string_view::npos && !word.ends_with(','));
}

bool is_pair(std::string_view word) {
  Scanner scanner{word};
  if (word.starts_with("qid:")) return true;
  return !scanner.take_while(is_digit).empty() && scanner.skip(':') &&
         scanner.rest.find(',') == std::string_view::npos && number_value(scanner.rest, '.');
}

}  // namespace

bool looks_like_libsvm(std::string_view head) {
  for (LineCursor cursor{head}; !cursor.rest.empty() && cursor.lines < 100;) {
    Scanner scanner{cursor.take()};
    if (!is_label(take_word(scanner))) return false;
    if (const std::string_view pair = take_word(scanner); !pair.empty()) return is_pair(pair);
  }
  return false;
}

FileLayout libsvm_layout(std::string_view head) {
  FileLayout layout;
  layout.is_sparse = true;
  layout.columns.push_back({"label"});
  if (head.find("qid:") != std::string_view::npos) layout.notes.emplace_back("query ids (qid) are not read");
  return layout;
}

void survey_libsvm_rows(std::string_view text, LibsvmSurvey& survey, ListedIndices* listed) {
  for (LineCursor cursor{text}; !cursor.rest.empty();) {
    Scanner scanner{cursor.take()};
    if (take_word(scanner).find(',') != std::string_view::npos) survey.has_label_lists = true;
    for_each_pair(scanner, cursor.line(), [&](std::size_t index, std::string_view) {
      survey = survey.with({static_cast<std::int64_t>(index), static_cast<std::int64_t>(index)});
      if (listed != nullptr) listed->add(index);
    });
  }
}

void include_libsvm_column(std::string_view name, LibsvmSurvey& survey, ListedIndices* listed) {
  if (!name.starts_with('V')) return;
  std::uint32_t index = 0;
  std::from_chars(name.data() + 1, name.data() + name.size(), index);
  if (index > most_columns || name != fmt::format("V{}", index)) return;
  survey = survey.with({index, index});
  if (listed != nullptr) listed->add(index);
}

void add_libsvm_columns(LibsvmSurvey survey, FileLayout& layout, ListedIndices* listed) {
  std::int64_t unlisted = 0;
  for (std::int64_t index = survey.first; listed != nullptr && index <= survey.last; ++index)
    unlisted += listed->contains(index) ? 0 : 1;
  if (unlisted > most_unlisted_columns) {
    layout.left_out_columns = unlisted;
    layout.column_of_index.assign(survey.last + 1 - survey.first, most_columns + 1);
  }
  std::vector<ColumnLayout> columns;
  for (std::int64_t index = survey.first; index <= survey.last; ++index) {
    if (layout.left_out_columns > 0) {
      if (!listed->contains(index)) continue;
      layout.column_of_index[index - survey.first] = columns.size();
    }
    columns.push_back({fmt::format("V{}", index), Declared::numbers});
  }
  // A list of labels is one category.
  columns.push_back({"label", survey.has_label_lists ? Declared::categories : Declared::nothing});
  layout.columns = std::move(columns);
  layout.first_index = survey.first;
}

void parse_libsvm(std::string_view text, const FileLayout& layout, Block& block) {
  const std::size_t features = layout.columns.size() - 1;
  LineCursor cursor{text};
  while (!cursor.rest.empty()) {
    Scanner scanner{cursor.take()};
    const std::uint64_t line = cursor.line();
    const std::string_view label = take_word(scanner);
    if (label.empty()) continue;
    if (label.find(':') != std::string_view::npos) throw LineFault(line, "the row has no label");
    double* const row = block.add_row(features + 1, line);
    if (!block.lists_cells) std::fill_n(row, features, 0.0);
    block.set(row, features, block.cell_of(label, layout, features, line));
    for_each_pair(scanner, line, [&](std::size_t index, std::string_view value) {
      std::size_t column = index - layout.first_index;
      if (column < layout.column_of_index.size()) column = layout.column_of_index[column];
      if (column >= features) throw LineFault(line, "the file changed during the run");
      block.set(row, column, block.cell_of(value, layout, column, line));
    });
  }
  block.lines = cursor.lines;
}

}  // namespace roughcut
