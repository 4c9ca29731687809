#include "read/typing.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "read/gap_marks.hpp"
#include "read/levels.hpp"
#include "read/numbers.hpp"
#include "read/padding.hpp"
#include "read/scanner.hpp"
#include "read/word_values.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

/// Up to this many whole numbers may be the names of categories, as in 2, 3, 4 and 5more.
constexpr std::size_t most_number_names = 12;
/// The same beside a text that is itself a range, as in 1 to 20 and >20.
constexpr std::size_t most_numbers_beside_ranges = 100;

/// Like >20, 3+, 1 - 10% and "Less than 1 year". Without such a sign, a text that occurs once may be a slip.
bool names_range(std::string_view text, std::size_t count) {
  const bool has_sign = text.starts_with('<') || text.starts_with('>') || text.starts_with("≤") ||
                        text.starts_with("≥") || text.ends_with('+');
  return (has_sign || count > 1) && std::any_of(text.begin(), text.end(), is_digit) && !hints_at_gap(text) &&
         !number_value(text, '.') && !number_value(text, ',');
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
  bool has_ranges = false;
  std::uint32_t first_text = 0;
};

Census take_census(const RawColumn& raw, const CellCounts& cells, const WordValues& reading,
                   const ReadSettings& settings) {
  const std::vector<std::size_t>& counts = cells.words;
  Census census;
  for (std::uint32_t code = 0; code < counts.size(); ++code) {
    const std::string_view text = raw.dictionary.text(code);
    if (reading.kinds[code] != WordKind::text || is_gap_in_any_case(text, settings)) continue;
    if (census.texts++ == 0) census.first_text = code;
    census.text_cells += counts[code];
    census.all_texts_hint_at_gaps = census.all_texts_hint_at_gaps && hints_at_gap(text);
    census.has_ranges = census.has_ranges || names_range(text, counts[code]);
  }
  std::unordered_set<double> distinct;
  const std::size_t enough = census.texts == 0 ? 0 : 4 * census.texts + most_numbers_beside_ranges;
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
bool is_mix_of_names(const Census& census, Quantity quantity) {
  if (census.all_texts_hint_at_gaps) return false;
  const double text_share =
      static_cast<double>(census.text_cells) / static_cast<double>(census.text_cells + census.value_cells);
  if (text_share > 0.5 && census.distinct_values <= std::max(most_number_names, census.texts)) return true;
  // Codes, of which some happen to be all digits.
  if (text_share >= 0.2 && census.texts > most_number_names && census.all_whole &&
      census.distinct_values <= 4 * census.texts)
    return true;
  if (census.has_ranges && quantity == Quantity::number &&
      census.distinct_values <= most_numbers_beside_ranges)
    return census.all_whole || census.value_cells >= 2 * census.distinct_values;
  return census.all_whole && census.distinct_values <= most_number_names && text_share >= 0.25;
}

/// The first advice makes gaps only of texts that hint at one.
Question stray_question(const Dictionary& words, const Census& census, Quantity quantity, bool advises_gaps,
                        std::string_view column) {
  const std::string_view stray = words.text(census.first_text);
  const std::string_view kind = std::array{"number", "date", "time"}[static_cast<std::size_t>(quantity)];
  const bool has_other_mark = number_value(stray, '.') || number_value(stray, ',');
  const std::string what = is_infinite(stray) ? "is infinite"
                           : has_other_mark && quantity == Quantity::number
                               ? "has another decimal mark than --decimal or the other cells"
                               : fmt::format("is not a {}", kind);
  return {words.words[census.first_text].line,
          fmt::format("'{}' {} ({} of text beside {})", excerpt(stray), what,
                      counted(census.text_cells, "cell"), counted(census.value_cells, kind)),
          option_text(advises_gaps ? "numeric" : "categorical", column),
          fmt::format("{}, and {} makes a gap of that text in every column",
                      advises_gaps ? "makes gaps of the text, --categorical reads the column as categories"
                                   : "reads the column as categories, --numeric makes gaps of the text",
                      option_text("na-also", excerpt(stray)))};
}

void make_numbers(RawColumn& raw, const std::vector<double>& word_values, const TypingRules& rules,
                  Column& column, Remarks& remarks) {
  column.type = ColumnType::numeric;
  column.values = std::move(raw.cells);
  replace_words(column.values, word_values);
  for (const std::string& mark : rules.settings.given_gap_marks) {
    if (const auto value = number_value(mark, rules.file.decimal.value_or('.'))) {
      // A file may store it in single precision.
      const double single = rules.file.format == Format::parquet ? static_cast<float>(*value) : *value;
      std::replace_if(
          column.values.begin(), column.values.end(),
          [&](double cell) { return cell == *value || cell == single; }, missing_cell);
    }
  }
  if (column.quantity != Quantity::number) return;
  if (const auto mark = likely_gap_number(column.values)) {
    remarks.notes.push_back(
        fmt::format("{} in '{}' lies far from its other values; if it marks a gap, give {}", *mark,
                    rules.name, option_text("na-also", fmt::format("{}", *mark))));
  }
}

bool holds_categories(const TypingRules& rules) {
  return rules.forced ? rules.forced == ColumnType::categorical
                      : rules.layout().declared == Declared::categories;
}

/// Whether nothing but its cells says what the column holds.
bool is_inferred(const TypingRules& rules) {
  const Declared declared = rules.layout().declared;
  return !rules.forced && (declared == Declared::nothing || declared == Declared::text);
}

/// Digits are stored as text on purpose, for codes, unless a mark for a gap kept the writer from reading
/// numbers.
bool is_meant_as_text(const Dictionary& words, const WordValues& reading, const TypingRules& rules) {
  if (rules.layout().declared != Declared::text || rules.held_numbers) return false;
  if (std::count(reading.kinds.begin(), reading.kinds.end(), WordKind::value) == 0) return true;
  for (std::uint32_t code = 0; code < words.size(); ++code) {
    const std::string_view text = words.text(code);
    if (reading.kinds[code] == WordKind::gap ||
        (reading.kinds[code] == WordKind::text ? hints_at_gap(text)
                                               : !std::all_of(text.begin(), text.end(), is_digit)))
      return false;
  }
  return true;
}

/// Makes the column numeric and says so, unless it holds categories.
bool try_numbers(RawColumn& raw, const CellCounts& counts, const TypingRules& rules, Column& column,
                 Remarks& remarks) {
  const Dictionary& words = raw.dictionary;
  const WordValues reading = read_words(raw, counts, rules);
  const Census census = take_census(raw, counts, reading, rules.settings);
  if (is_inferred(rules)) {
    if (is_meant_as_text(words, reading, rules)) return false;
    if (census.value_cells == 0 && std::count(reading.kinds.begin(), reading.kinds.end(), WordKind::text) > 0)
      return false;
    if (census.texts > 0 && is_mix_of_names(census, reading.quantity)) {
      if (census.value_cells > census.text_cells) {
        remarks.notes.push_back(
            fmt::format("'{}' mixes numbers with text such as '{}', and is read as categories; --numeric "
                        "makes gaps of the text",
                        rules.name, excerpt(words.text(census.first_text))));
      }
      return false;
    }
    if (!rules.held_numbers && padding_makes_names(words, counts, reading, rules, remarks)) return false;
  }
  std::vector<Question>& questions = remarks.questions;
  if (reading.doubt && questions.empty()) questions.push_back(*reading.doubt);
  if (census.texts > 0 && rules.forced) {
    remarks.notes.push_back(fmt::format("--numeric made gaps of {} in '{}', such as '{}'",
                                        counted(census.text_cells, "cell"), rules.name,
                                        excerpt(words.text(census.first_text))));
  } else if (census.texts > 0) {
    // One column cannot be advised to be both numbers and categories.
    const bool advises_gaps = census.all_texts_hint_at_gaps &&
                              (questions.empty() || !questions[0].option.starts_with("--categorical"));
    questions.push_back(stray_question(words, census, reading.quantity, advises_gaps, rules.name));
  }
  if (!questions.empty() && rules.lenient) {
    questions.clear();
    return false;
  }
  remarks.unit = reading.unit;
  if (!reading.unit.empty()) {
    remarks.notes.push_back(fmt::format("'{}' is read as numbers without their '{}'; --categorical keeps it",
                                        rules.name, reading.unit));
  }
  if (!reading.note.empty()) remarks.notes.push_back(reading.note);
  column.quantity = reading.quantity != Quantity::number ? reading.quantity : rules.layout().quantity;
  make_numbers(raw, reading.values, rules, column, remarks);
  return true;
}

/// Whether the words of `raw` give the values of `typed` without their file's decimal mark or order of dates.
bool reads_alike_anywhere(const RawColumn& raw, const Column& typed, const TypingRules& rules) {
  if (typed.quantity != Quantity::number) return typed.quantity != Quantity::date || !rules.settings.dates;
  for (std::size_t row = 0; row < raw.cells.size(); ++row) {
    if (!is_word(raw.cells[row])) continue;
    const std::string_view text = raw.dictionary.text(word_code(raw.cells[row]));
    if (is_missing(typed.values[row]) || text.find_first_of(".,") == std::string_view::npos) continue;
    const auto number = parse_number(text, '.');
    // Between commas, "1,2" may be a list, so it is left alone.
    if (!number && rules.file.dialect.separator == ',' && !rules.comma_is_likely()) return true;
    if (!number) return false;
    if (text.find(',') != std::string_view::npos || number->value != typed.values[row]) return false;
  }
  return true;
}

}  // namespace

void add_column_notes(const std::vector<std::string>& by_column, std::vector<std::string>& notes) {
  constexpr std::size_t most = 12;
  std::size_t count = 0;
  for (const std::string& note : by_column) {
    if (!note.empty() && ++count <= most) notes.push_back(note);
  }
  if (count > most) notes.push_back(fmt::format("{} more columns have such notes", count - most));
}

Typed type_column(RawColumn& raw, const TypingRules& rules, Column& column, Remarks& remarks) {
  const bool may_lack_spellings = rules.layout().storage == Storage::numbers;
  const auto is_number = [](double cell) { return !is_missing(cell); };
  if (may_lack_spellings && rules.layout().may_hold_codes && is_inferred(rules) && !rules.lenient &&
      !rules.held_numbers && may_hide_padding(raw, rules.file.decimal.value_or('.')) &&
      std::any_of(raw.cells.begin(), raw.cells.end(), is_number))
    return Typed::needs_spellings;
  if (!holds_categories(rules) && raw.dictionary.size() == 0) {
    column.quantity = rules.layout().quantity;
    make_numbers(raw, {}, rules, column, remarks);
    return Typed::done;
  }
  CellCounts counts = raw.count_cells();
  if (holds_categories(rules) || !try_numbers(raw, counts, rules, column, remarks)) {
    if (may_lack_spellings && counts.numbers > 0) return Typed::needs_spellings;
    make_categories(raw, std::move(counts), rules, column, remarks);
  }
  return Typed::done;
}

void copy_column(RawColumn& raw, TypingRules rules, Column& column) {
  if (!holds_categories(rules) &&
      (rules.settings.dates || raw.dictionary.letters.find_first_of(".,") != std::string::npos)) {
    rules.lenient = true;
    RawColumn spare = raw;
    Remarks remarks;
    if (try_numbers(spare, raw.count_cells(), rules, column, remarks) &&
        !reads_alike_anywhere(raw, column, rules))
      return;
  }
  make_verbatim(raw, column);
}

}  // namespace roughcut
