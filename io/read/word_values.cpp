#include "read/word_values.hpp"

#include <algorithm>
#include <unordered_map>

#include "read/dates.hpp"
#include "read/numbers.hpp"
#include "read/plain_number.hpp"
#include "read/scanner.hpp"

namespace roughcut {
namespace {

/// More distinct numbers than this with one unit are measurements, not names like 1st or 4K.
constexpr std::size_t most_names_with_unit = 12;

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
    }
  }

  WordValues read() const {
    if (holds_addresses()) return blank_;
    const char decimal = rules_.decimal.value_or('.');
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

  void doubt(WordValues& reading, std::uint32_t code, const std::string& why) const {
    if (!reading.doubt) reading.doubt = LineFault(words_.words[code].line, "{}", why);
  }

  WordValues as_numbers(char decimal) const {
    WordValues reading = blank_;
    std::vector<std::pair<std::uint32_t, WrittenNumber>> with_unit;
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

  void settle_units(const std::vector<std::pair<std::uint32_t, WrittenNumber>>& numbers, bool has_bare,
                    WordValues& reading) const {
    const WrittenNumber& first = numbers.front().second;
    const auto other = std::find_if(numbers.begin(), numbers.end(),
                                    [&](const auto& entry) { return entry.second.unit != first.unit; });
    const auto count_if = [&](const auto& test) {
      return static_cast<std::size_t>(std::count_if(numbers.begin(), numbers.end(),
                                                    [&](const auto& entry) { return test(entry.second); }));
    };
    const std::size_t fractions =
        count_if([](const WrittenNumber& n) { return n.value != std::floor(n.value); });
    const std::size_t alike = count_if([&](const WrittenNumber& n) { return n.unit == first.unit; });
    const bool measured = rules_.forced == ColumnType::numeric || (rules_.held_numbers && !has_bare) ||
                          (2 * numbers.size() > known_.size() &&
                           (fractions > 2 || (alike > most_names_with_unit && other == numbers.end())));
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
      doubt(reading, code,
            fmt::format("'{}' has another unit than other cells; --numeric reads the numbers as they stand, "
                        "and --categorical as names",
                        excerpt(words_.text(code))));
    }
  }

  /// Serial numbers of 17 digits or more may differ only in digits that a double lacks.
  void check_long_numbers(WordValues& reading) const {
    if (rules_.forced == ColumnType::numeric || rules_.layout.declared == Declared::numbers) return;
    std::unordered_map<double, std::uint32_t> seen;
    for (const std::uint32_t code : known_) {
      const std::string_view text = words_.text(code);
      if (!(reading.values[code] >= first_inexact_whole) || !std::all_of(text.begin(), text.end(), is_digit))
        continue;
      if (seen.emplace(reading.values[code], code).second) continue;
      doubt(reading, code,
            fmt::format("'{}' has too many digits to tell it from '{}' as a number; --categorical reads them "
                        "as names, and --numeric rounds them",
                        excerpt(text), excerpt(words_.text(seen[reading.values[code]]))));
    }
  }

  /// A column may show another decimal mark than the start of the file did.
  void settle_mark(WordValues& numbers, char decimal) const {
    if (rules_.decimal && !rules_.decimal_is_weak && valued(numbers) == known_.size()) return;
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
      if (has_comma ? !rules_.decimal : rules_.decimal_is_weak)
        doubt(numbers, *code, doubtful_mark(words_.text(*code)));
    }
  }

  WordValues as_moments(DateOrder order) const {
    WordValues reading = blank_;
    for (const std::uint32_t code : known_) {
      const auto moment = parse_moment(words_.text(code), order);
      if (!moment || (reading.quantity != Quantity::number && moment->quantity != reading.quantity)) continue;
      reading.quantity = moment->quantity;
      reading.kinds[code] = WordKind::value;
      reading.values[code] = moment->seconds;
    }
    return reading;
  }

  WordValues as_moments() const {
    if (const auto order = rules_.settings.dates ? rules_.settings.dates : rules_.layout.dates)
      return as_moments(*order);
    const auto is_date = [&](std::uint32_t code) { return is_moment(words_.text(code)); };
    if (std::none_of(known_.begin(), known_.end(), is_date)) return blank_;
    WordValues best = as_moments(DateOrder::dmy);
    for (const DateOrder order : {DateOrder::mdy, DateOrder::ymd}) {
      WordValues other = as_moments(order);
      if (valued(other) > valued(best)) {
        best = std::move(other);
      } else if (const auto code = first_difference(best, other); code && valued(other) == valued(best)) {
        doubt(best, *code,
              fmt::format(
                  "the order of day, month and year in '{}' is unclear; name it with --dates dmy, mdy or ymd",
                  words_.text(*code)));
      }
    }
    return best;
  }

  const RawColumn& raw_;
  const Dictionary& words_;
  const TypingRules& rules_;
  bool has_numbers_;
  /// The codes of the words that occur and mark no gap, and a reading that takes them all for text.
  std::vector<std::uint32_t> known_;
  WordValues blank_;
};

}  // namespace

WordValues read_words(const RawColumn& raw, const CellCounts& counts, const TypingRules& rules) {
  return WordReader(raw, counts, rules).read();
}

}  // namespace roughcut
