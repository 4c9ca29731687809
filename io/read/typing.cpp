#include "read/typing.hpp"

#include <algorithm>

#include "read/plain_number.hpp"

namespace roughcut {

Typed type_column(RawColumn& raw, const TypingRules& rules, Column& column, std::vector<std::string>&) {
  const auto& marks = rules.settings.gap_marks;
  std::vector<double> meanings(raw.dictionary.size(), missing_cell);
  std::vector<std::size_t> known;
  bool has_text = false;
  for (std::size_t code = 0; code < meanings.size(); ++code) {
    const std::string_view word = raw.dictionary.text(code);
    if (std::find(marks.begin(), marks.end(), word) != marks.end()) continue;
    known.push_back(code);
    const char* const end = word.data() + word.size();
    if (fast_float::from_chars(word.data(), end, meanings[code]).ptr == end && std::isfinite(meanings[code]))
      continue;
    meanings[code] = missing_cell;
    has_text = true;
  }
  column.type = rules.forced.value_or(has_text ? ColumnType::categorical : ColumnType::numeric);
  if (column.type == ColumnType::categorical) {
    if (!std::all_of(raw.cells.begin(), raw.cells.end(), is_missing)) return Typed::needs_spellings;
    for (const std::size_t code : known) {
      meanings[code] = static_cast<double>(column.levels.size());
      column.levels.emplace_back(raw.dictionary.text(code));
    }
  }
  column.values = std::move(raw.cells);
  for (double& cell : column.values) cell = is_word(cell) ? meanings[word_code(cell)] : cell;
  raw = {};
  return Typed::done;
}

}  // namespace roughcut
