#include "read/na_category.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "read/numbers.hpp"
#include "read/spellings.hpp"
#include "text/unicode.hpp"

namespace roughcut {
namespace {

bool is_code_or_region(std::string_view level) {
  constexpr std::array<std::string_view, 5> regions{"africa", "asia", "europe", "oceania", "japan"};
  const bool is_code = level.size() >= 2 && level.size() <= 5 &&
                       std::all_of(level.begin(), level.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
  return is_code || std::find(regions.begin(), regions.end(), folded(level)) != regions.end();
}

/// How the first rows mark their gaps.
struct MarksInUse {
  /// Then NA is this file's mark for a gap, as in all that R writes.
  bool na_among_numbers = false;
  std::set<std::string_view> others;
};

MarksInUse marks_in_use(const TypingRules& rules) {
  MarksInUse marks;
  if (!rules.file.first_rows) return marks;
  for (std::size_t column = 0; column < rules.file.columns.size(); ++column) {
    bool has_na = false;
    std::size_t numbers = 0;
    std::size_t texts = 0;
    for (const std::vector<std::string>& row : *rules.file.first_rows) {
      const std::string& cell = row[column];
      if (!rules.settings.marks_gap(cell)) {
        ++(number_value(cell, '.') || number_value(cell, ',') ? numbers : texts);
      } else if (cell == "NA") {
        has_na = true;
      } else if (!cell.empty()) {
        marks.others.insert(cell);
      }
    }
    marks.na_among_numbers = marks.na_among_numbers || (has_na && numbers > texts);
  }
  return marks;
}

}  // namespace

void remark_on_na(std::uint64_t line, std::span<const std::string_view> levels, const TypingRules& rules,
                  Remarks& remarks) {
  const std::vector<std::string>& given = rules.settings.given_gap_marks;
  if (std::find(given.begin(), given.end(), "NA") != given.end()) return;
  const SpellingKey key(levels);
  const std::size_t alike = std::count_if(levels.begin(), levels.end(), [&](std::string_view level) {
    return is_code_or_region(level) && !key.is_answer(level);
  });
  if (rules.is_target && alike > 0) {
    if (const MarksInUse marks = marks_in_use(rules); !marks.na_among_numbers) {
      remarks.questions.push_back({line, "NA may be a class or a gap",
                                   option_text("na", fmt::to_string(fmt::join(marks.others, ","))),
                                   "keeps it as a class, and --na-also NA leaves its rows out"});
      return;
    }
  }
  if (rules.is_target || (alike > 1 && 2 * alike > levels.size())) {
    remarks.notes.push_back(
        fmt::format("NA in '{}' is read as a gap; if it is a category, give --na ''", rules.name));
  }
}

}  // namespace roughcut
