#include "read/word_values.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "read/dates.hpp"
#include "read/gap_marks.hpp"
#include "read/numbers.hpp"
#include "read/plain_number.hpp"
#include "read/scanner.hpp"
#include "read/years.hpp"

namespace roughcut {
namespace {

/// More distinct numbers than this with one unit are measurements, not names like 1st or 4K.
constexpr std::size_t most_names_with_unit = 12;
/// The same where the units differ.
constexpr std::size_t most_names_with_mixed_units = 100;

using NumbersWithUnits = std::vector<std::pair<std::uint32_t, WrittenNumber>>;

class WordReader {
 public:
  WordReader(const RawColumn& raw, const CellCounts& counts, const TypingRules& rules)
      : raw_(raw), words_(raw.dictionary), rules_(rules), has_numbers_(counts.numbers > 0) {
    blank_.kinds.resize(words_.size(), WordKind::gap);
    blank_.values.resize(words_.size(), missing_cell);
    for (std::uint32_t code = 0; code < words_.size(); ++code) {
      if (counts.words[code] == 0 || rules.settings.marks_gap(words_.text(code))) continue;
      blank_.kinds[code] = WordKind::text;
      known_.push_back(code);
      known_cells_ += counts.words[code];
    }
  }

  WordValues read() const {
    if (holds_addresses()) return blank_;
    const char decimal = rules_.file.decimal.value_or('.');
    WordValues numbers = as_numbers(decimal);
    if (!rules_.settings.decimal && has_marks()) settle_mark(numbers, decimal);
    if (valued(numbers) == known_.size() || has_numbers_) return numbers;
    WordValues moments = as_moments();
    return valued(moments) > valued(numbers) ? std::move(moments) : std::move(numbers);
  }

 private:
  static std::size_t valued(const WordValues& reading) {
    return std::count(reading.kinds.begin(), reading.kinds.end(), WordKind::value);
  }

  template <class Test>
  bool has_plain(const Test& test) const {
    return has_numbers_ && std::any_of(raw_.cells.begin(), raw_.cells.end(),
                                       [&](double cell) { return !is_missing(cell) && test(cell); });
  }

  bool holds_addresses() const {
    return rules_.forced != ColumnType::numeric && !rules_.held_numbers &&
           std::all_of(known_.begin(), known_.end(),
                       [&](std::uint32_t code) { return is_address(words_.text(code)); }) &&
           !has_numbers_;
  }

  bool has_marks() const { return words_.letters.find_first_of(".,") != std::string::npos; }

  std::optional<std::uint32_t> first_difference(const WordValues& a, const WordValues& b) const {
    for (const std::uint32_t code : known_) {
      if (a.kinds[code] == WordKind::value && a.values[code] != b.values[code]) return code;
    }
    return std::nullopt;
  }

  void ask_for_type(WordValues& reading, std::uint32_t code, std::string cause,
                    std::string_view as_numbers) const {
    if (reading.doubt) return;
    reading.doubt = {words_.words[code].line, std::move(cause), option_text("categorical", rules_.name),
                     fmt::format("reads the cells as names, and --numeric {}", as_numbers)};
  }

  WordValues as_numbers(char decimal) const {
    WordValues reading = blank_;
    NumbersWithUnits with_unit;
    bool has_bare = false;
    for (const std::uint32_t code : known_) {
      auto number = parse_number(words_.text(code), decimal);
      if (!number) continue;
      if (!number->may_be_name) {
        reading.kinds[code] = WordKind::value;
        reading.values[code] = number->value;
      }
      has_bare = has_bare || (number->unit.empty() && number->value != 0);
      if (!number->unit.empty()) with_unit.emplace_back(code, std::move(*number));
    }
    if (!with_unit.empty())
      settle_units(with_unit, has_bare || has_plain([](double x) { return x != 0; }), reading);
    check_long_numbers(reading);
    return reading;
  }

  /// Whether texts such as 1.5 kg are measurements rather than names such as 1.5Fin.
  bool are_measurements(const NumbersWithUnits& numbers) const {
    std::unordered_map<std::string_view, std::size_t> uses;
    std::size_t alike = 0;
    std::size_t fractions = 0;
    for (const auto& [code, number] : numbers) {
      alike = std::max(alike, ++uses[number.unit]);
      fractions += number.value != std::floor(number.value) ? 1 : 0;
    }
    const std::size_t texts = known_.size();
    if (2 * numbers.size() <= texts) return false;
    if (fractions <= 2 && (uses.size() > 1 || alike <= most_names_with_unit)) return false;
    const bool repeat = known_cells_ >= 2 * texts;
    if (!repeat || texts > most_names_with_mixed_units) return true;
    // Among many texts with one unit, a few others are strays. Among few, any other text shows names.
    if (texts > most_names_with_unit) return 5 * alike >= 4 * texts;
    const auto may_be_gap = [&](std::uint32_t code) { return hints_at_gap(words_.text(code)); };
    return alike + std::count_if(known_.begin(), known_.end(), may_be_gap) == texts;
  }

  void settle_units(const NumbersWithUnits& numbers, bool has_bare, WordValues& reading) const {
    const WrittenNumber& first = numbers.front().second;
    const auto other = std::find_if(numbers.begin(), numbers.end(),
                                    [&](const auto& entry) { return entry.second.unit != first.unit; });
    const bool measured = rules_.forced == ColumnType::numeric || (rules_.held_numbers && !has_bare) ||
                          are_measurements(numbers);
    if (first.may_be_name && !measured) return;
    if (first.may_be_name) {
      reading.unit = first.unit;
      for (const auto& [code, number] : numbers) {
        reading.kinds[code] = WordKind::value;
        reading.values[code] = number.value;
      }
    }
    if (rules_.forced == ColumnType::numeric) return;
    if (other != numbers.end() || (has_bare && first.unit == "%")) {
      const std::uint32_t code = other != numbers.end() ? other->first : numbers.front().first;
      ask_for_type(reading, code,
                   fmt::format("'{}' has another unit than other cells", excerpt(words_.text(code))),
                   "reads the numbers as they stand");
    }
  }

  /// Serial numbers of 17 digits or more may differ only in digits that a double lacks.
  void check_long_numbers(WordValues& reading) const {
    if (rules_.forced == ColumnType::numeric || rules_.layout().declared == Declared::numbers) return;
    std::unordered_map<double, std::uint32_t> seen;
    for (const std::uint32_t code : known_) {
      const std::string_view text = words_.text(code).substr(words_.text(code).starts_with('-') ? 1 : 0);
      if (!(std::abs(reading.values[code]) >= first_inexact_whole) ||
          !std::all_of(text.begin(), text.end(), is_digit))
        continue;
      if (rules_.settings.keeps_digits && fmt::format("{:.0f}", std::abs(reading.values[code])) != text) {
        return ask_for_type(reading, code,
                            fmt::format("'{}' has too many digits to be kept as a number", excerpt(text)),
                            "rounds it");
      }
      if (seen.emplace(reading.values[code], code).second) continue;
      ask_for_type(reading, code,
                   fmt::format("'{}' has too many digits to tell it from '{}' as a number", excerpt(text),
                               excerpt(words_.text(seen[reading.values[code]]))),
                   "rounds them");
    }
  }

  /// A column may show another decimal mark than the start of the file did.
  void settle_mark(WordValues& numbers, char decimal) const {
    // Such a guess is too weak to make thousands of a column that has just 1.250.
    const bool is_weak = decimal == ',' && !rules_.comma_is_likely();
    if (rules_.file.decimal && !is_weak && valued(numbers) == known_.size()) return;
    if (has_plain([](double cell) { return cell != std::floor(cell); })) return;
    WordValues other = as_numbers(other_decimal(decimal));
    const auto reads_more = [&](const WordValues& a, const WordValues& b) {
      return std::any_of(known_.begin(), known_.end(), [&](std::uint32_t code) {
        return a.kinds[code] == WordKind::value && b.kinds[code] != WordKind::value;
      });
    };
    if (reads_more(numbers, other)) return;
    if (reads_more(other, numbers)) {
      // One 12,5 among hundreds of whole numbers is a number too; 1,2 beside 1,2,3 is a list.
      if (valued(other) == known_.size()) numbers = std::move(other);
    } else if (const auto code = first_difference(numbers, other); code) {
      const bool has_comma = words_.text(*code).find(',') != std::string_view::npos;
      if (!numbers.doubt && (has_comma ? !rules_.file.decimal : is_weak))
        numbers.doubt = doubtful_mark(words_.text(*code), words_.words[*code].line);
    }
  }

  WordValues as_moments(DateOrder order) const {
    WordValues reading = blank_;
    Years years;
    const auto read_all = [&](int first_year) {
      for (const std::uint32_t code : known_) {
        const auto moment = parse_moment(words_.text(code), order, first_year);
        if (!moment || (reading.quantity != Quantity::number && moment->quantity != reading.quantity))
          continue;
        reading.quantity = moment->quantity;
        reading.kinds[code] = WordKind::value;
        reading.values[code] = moment->seconds;
        years.add(*moment);
      }
    };
    read_all(usual_first_year);
    const auto span = years.span_of_short_ones();
    if (!span) return reading;
    const auto [first, last] = *span;
    if (first < usual_first_year || last >= usual_first_year + 100) read_all(first);
    // Only years round the present leave no doubt about the century.
    if (first < usual_first_year || last > 2030)
      reading.note =
          fmt::format("the two-digit years in '{}' are read as {} to {}", rules_.name, first, last);
    return reading;
  }

  WordValues as_moments() const {
    const auto is_date = [&](std::uint32_t code) { return is_moment(words_.text(code)); };
    if (std::none_of(known_.begin(), known_.end(), is_date)) return blank_;
    if (rules_.settings.dates) return as_moments(*rules_.settings.dates);
    const auto starts_with_year = [&](std::uint32_t code) {
      return Scanner{words_.text(code)}.take_while(is_digit).size() >= 4;
    };
    if (std::all_of(known_.begin(), known_.end(), starts_with_year)) return as_moments(DateOrder::ymd);
    std::vector<DateOrder> fitting;
    WordValues best = blank_;
    for (const DateOrder order : date_orders) {
      WordValues other = as_moments(order);
      if (valued(other) > valued(best)) {
        best = std::move(other);
        fitting = {order};
      } else if (valued(other) == valued(best)) {
        fitting.push_back(order);
        if (const auto code = first_difference(best, other)) best.doubt = unclear_order(*code, fitting);
      }
    }
    return best;
  }

  /// --dates holds for every column, so the advice is the order that suits most cells of the first rows.
  Question unclear_order(std::uint32_t code, const std::vector<DateOrder>& fitting) const {
    const auto dates_read = [&](DateOrder order) {
      std::size_t count = 0;
      if (!rules_.file.first_rows) return count;
      for (const std::vector<std::string>& row : *rules_.file.first_rows) {
        for (const std::string& cell : row) count += parse_moment(cell, order) ? 1 : 0;
      }
      return count;
    };
    const DateOrder advice = *std::max_element(fitting.begin(), fitting.end(), [&](DateOrder a, DateOrder b) {
      return dates_read(a) < dates_read(b);
    });
    return {words_.words[code].line,
            fmt::format("the order of day, month and year in '{}' is unclear", words_.text(code)),
            option_text("dates", std::array{"dmy", "mdy", "ymd"}[static_cast<std::size_t>(advice)]),
            "names one that fits; the orders are dmy, mdy and ymd"};
  }

  const RawColumn& raw_;
  const Dictionary& words_;
  const TypingRules& rules_;
  bool has_numbers_;
  /// The codes of the words that occur and mark no gap, and a reading that takes them all for text.
  std::vector<std::uint32_t> known_;
  WordValues blank_;
  std::size_t known_cells_ = 0;
};

}  // namespace

WordValues read_words(const RawColumn& raw, const CellCounts& counts, const TypingRules& rules) {
  return WordReader(raw, counts, rules).read();
}

}  // namespace roughcut
