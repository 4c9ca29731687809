#include "read/typing.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "read/levels.hpp"
#include "read/numbers.hpp"
#include "read/scanner.hpp"
#include "read/unicode.hpp"
#include "read/word_values.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

/// Up to this many whole numbers may be the names of categories, as in 2, 3, 4 and 5more.
constexpr std::size_t most_number_names = 12;

/// What people and programs write for a number that they lack, beyond the marks that count as gaps.
bool hints_at_gap(std::string_view text) {
  constexpr std::array<std::string_view, 14> hints{
      "-", "--", "---", ".", "–", "—", "n.a", "n.d", "nd", "none", "nil", "missing", "unknown", "undefined"};
  return text.starts_with('#') || is_infinite(text) ||
         std::find(hints.begin(), hints.end(), folded(text)) != hints.end();
}

/// In a column of numbers, Null and NAN cannot be categories.
bool is_gap_in_any_case(std::string_view text, const ReadSettings& settings) {
  constexpr std::array<std::string_view, 6> marks{"na", "n/a", "nan", "-nan", "null", "#n/a"};
  return settings.usual_gap_marks && text.size() <= 4 &&
         std::find(marks.begin(), marks.end(), folded(text)) != marks.end();
}

/// How a column divides into values and text.
struct Census {
  std::size_t value_cells = 0;
  std::size_t text_cells = 0;
  std::size_t texts = 0;
  /// Counted only as far as it matters.
  std::size_t distinct_values = 0;
  bool all_whole = true;
  bool all_texts_hint_at_gaps = true;
  /// Like 3+ and >10.
  bool all_texts_are_bounds = true;
  std::uint32_t first_text = 0;
};

Census take_census(const RawColumn& raw, const CellCounts& cells, WordValues& reading,
                   const ReadSettings& settings) {
  const std::vector<std::size_t>& counts = cells.words;
  Census census;
  for (std::uint32_t code = 0; code < counts.size(); ++code) {
    const std::string_view text = raw.dictionary.text(code);
    if (reading.kinds[code] != WordKind::text || is_gap_in_any_case(text, settings)) continue;
    if (census.texts++ == 0) census.first_text = code;
    census.text_cells += counts[code];
    census.all_texts_hint_at_gaps = census.all_texts_hint_at_gaps && hints_at_gap(text);
    census.all_texts_are_bounds =
        census.all_texts_are_bounds && counts[code] > 1 && std::any_of(text.begin(), text.end(), is_digit);
  }
  std::unordered_set<double> distinct;
  const std::size_t enough = census.texts == 0 ? 0 : 4 * census.texts + most_number_names;
  const auto count_value = [&](double value, std::size_t times) {
    if (is_missing(value) || times == 0) return;
    census.value_cells += times;
    census.all_whole = census.all_whole && value == std::floor(value);
    if (distinct.size() <= enough) distinct.insert(value);
  };
  for (std::uint32_t code = 0; code < counts.size(); ++code) count_value(reading.values[code], counts[code]);
  if (census.texts == 0 || cells.numbers == 0) {
    census.value_cells += cells.numbers;
  } else {
    for (const double cell : raw.cells) count_value(cell, 1);
  }
  census.distinct_values = distinct.size();
  return census;
}

/// Whether a mix of values and text is plainly categories. If not, its text is taken for strays.
bool is_mix_of_names(const Census& census) {
  if (census.all_texts_hint_at_gaps) return false;
  const double text_share =
      static_cast<double>(census.text_cells) / static_cast<double>(census.text_cells + census.value_cells);
  if (text_share > 0.5 && census.distinct_values <= std::max(most_number_names, census.texts)) return true;
  // Codes, of which some happen to be all digits.
  if (text_share >= 0.2 && census.texts > most_number_names && census.all_whole &&
      census.distinct_values <= 4 * census.texts)
    return true;
  return census.all_whole && census.distinct_values <= most_number_names &&
         text_share >= (census.all_texts_are_bounds ? 0.05 : 0.25);
}

LineFault stray_fault(const Dictionary& words, const Census& census, Quantity quantity) {
  const std::string text = excerpt(words.text(census.first_text));
  const std::string_view kind = std::array{"number", "date", "time"}[static_cast<std::size_t>(quantity)];
  const bool has_other_mark = number_value(text, '.') || number_value(text, ',');
  const std::string what = is_infinite(text) ? "is infinite"
                           : has_other_mark && quantity == Quantity::number
                               ? "has another decimal mark than --decimal or the other cells"
                               : fmt::format("is not a {}", kind);
  return {
      words.words[census.first_text].line,
      "'{}' {} ({} of text beside {}); --na-also '{}' reads it as a gap, --numeric does so for all of them, "
      "and --categorical reads the column as categories",
      text,
      what,
      counted(census.text_cells, "cell"),
      counted(census.value_cells, kind),
      text};
}

void make_numbers(RawColumn& raw, const std::vector<double>& word_values, const TypingRules& rules,
                  Column& column) {
  column.type = ColumnType::numeric;
  column.values = std::move(raw.cells);
  replace_words(column.values, word_values);
  for (const std::string& mark : rules.settings.given_gap_marks) {
    if (const auto value = number_value(mark, rules.decimal.value_or('.'))) {
      std::replace(column.values.begin(), column.values.end(), *value, missing_cell);
    }
  }
}

bool holds_categories(const TypingRules& rules) {
  return rules.forced ? rules.forced == ColumnType::categorical
                      : rules.layout.declared == Declared::categories;
}

/// Makes the column numeric and says so, unless it holds categories.
bool try_numbers(RawColumn& raw, const CellCounts& counts, const TypingRules& rules, Column& column,
                 std::vector<std::string>& notes) {
  column.quantity = rules.layout.quantity;
  WordValues reading = read_words(raw, counts, rules);
  const Census census = take_census(raw, counts, reading, rules.settings);
  std::optional<LineFault> doubt = reading.doubt;
  if (rules.forced == ColumnType::numeric) {
    if (census.texts > 0) {
      notes.push_back(fmt::format("--numeric made gaps of {} in '{}', such as '{}'",
                                  counted(census.text_cells, "cell"), column.name,
                                  excerpt(raw.dictionary.text(census.first_text))));
    }
  } else if (rules.layout.declared == Declared::numbers) {
    if (census.texts > 0) doubt = stray_fault(raw.dictionary, census, reading.quantity);
  } else if (census.value_cells == 0) {
    if (std::count(reading.kinds.begin(), reading.kinds.end(), WordKind::text) > 0) return false;
  } else if (census.texts > 0 && is_mix_of_names(census)) {
    if (census.value_cells > census.text_cells) {
      notes.push_back(
          fmt::format("'{}' mixes numbers with text such as '{}', and is read as categories; --numeric "
                      "makes gaps of the text",
                      column.name, excerpt(raw.dictionary.text(census.first_text))));
    }
    return false;
  } else if (census.texts > 0) {
    doubt = stray_fault(raw.dictionary, census, reading.quantity);
  }
  if (doubt && rules.lenient) return false;
  if (doubt) throw LineFault(*doubt);
  if (rules.unit != nullptr) *rules.unit = reading.unit;
  if (!reading.unit.empty()) {
    notes.push_back(fmt::format("'{}' is read as numbers without their '{}'; --categorical keeps it",
                                column.name, reading.unit));
  }
  if (reading.quantity != Quantity::number) column.quantity = reading.quantity;
  make_numbers(raw, reading.values, rules, column);
  return true;
}

/// Whether the words of `raw` give the values of `typed` without their file's decimal mark or order of dates.
bool reads_alike_anywhere(const RawColumn& raw, const Column& typed, bool has_date_order) {
  if (typed.quantity != Quantity::number) return typed.quantity != Quantity::date || !has_date_order;
  for (std::size_t row = 0; row < raw.cells.size(); ++row) {
    if (!is_word(raw.cells[row])) continue;
    const std::string_view text = raw.dictionary.text(word_code(raw.cells[row]));
    if (is_missing(typed.values[row]) || text.find_first_of(".,") == std::string_view::npos) continue;
    const auto number = parse_number(text, '.');
    if (text.find(',') != std::string_view::npos || !number || number->value != typed.values[row])
      return false;
  }
  return true;
}

}  // namespace

Typed type_column(RawColumn& raw, const TypingRules& rules, Column& column, std::vector<std::string>& notes) {
  if (!holds_categories(rules) && raw.dictionary.size() == 0) {
    column.quantity = rules.layout.quantity;
    make_numbers(raw, {}, rules, column);
    return Typed::done;
  }
  CellCounts counts = raw.count_cells();
  if (holds_categories(rules) || !try_numbers(raw, counts, rules, column, notes)) {
    column.quantity = Quantity::number;
    if (rules.layout.storage == Storage::numbers && counts.numbers > 0) return Typed::needs_spellings;
    make_categories(raw, std::move(counts), rules, column, notes);
  }
  return Typed::done;
}

void copy_column(RawColumn& raw, TypingRules rules, Column& column) {
  const bool has_date_order = rules.settings.dates || rules.layout.dates;
  if (!holds_categories(rules) &&
      (has_date_order || raw.dictionary.letters.find_first_of(".,") != std::string::npos)) {
    rules.lenient = true;
    RawColumn spare = raw;
    std::vector<std::string> notes;
    if (try_numbers(spare, raw.count_cells(), rules, column, notes) &&
        !reads_alike_anywhere(raw, column, has_date_order))
      return;
  }
  make_verbatim(raw, column);
}

}  // namespace roughcut
