#include "read/padding.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "read/scanner.hpp"

namespace roughcut {
namespace {

/// A column with more distinct fractions than this is a measurement, however they are written.
constexpr std::size_t most_versions = 1000;

bool has_few_values(std::span<const double> cells) {
  std::unordered_set<double> values;
  return std::all_of(cells.begin(), cells.end(), [&](double cell) {
    if (!is_missing(cell)) values.insert(cell);
    return values.size() <= most_versions;
  });
}

/// The digits before and after the mark of a text such as 12 or 3.10.
struct Parts {
  std::string_view whole;
  std::string_view fraction = {};
};

std::optional<Parts> parts_of(std::string_view text) {
  Scanner scanner{text};
  Parts parts{scanner.take_while(is_digit)};
  if (scanner.skip('.') || scanner.skip(',')) parts.fraction = scanner.take_while(is_digit);
  return scanner.done() && !parts.whole.empty() ? std::optional(parts) : std::nullopt;
}

bool has_leading_zero(std::string_view digits) {
  return digits.size() > 1 && digits[0] == '0';
}

using Twins = std::pair<std::uint32_t, std::uint32_t>;

/// The first two words with one value, among the numbers that `counts` accepts.
template <class Test>
std::optional<Twins> find_twins(const Dictionary& words, const WordValues& reading, const Test& counts) {
  std::unordered_map<double, std::uint32_t> seen;
  for (std::uint32_t code = 0; code < words.size(); ++code) {
    const auto parts = reading.kinds[code] == WordKind::value ? parts_of(words.text(code)) : std::nullopt;
    if (!parts || !counts(*parts)) continue;
    const auto [first, is_new] = seen.emplace(reading.values[code], code);
    if (!is_new) return Twins(first->second, code);
  }
  return std::nullopt;
}

/// How a column's numbers are written.
struct Style {
  bool all_whole = true;
  /// No version or list has a sign, an exponent, or a fraction such as .05 or .00.
  bool may_be_versions = true;
  bool has_padded_fraction = false;
  /// The longest of the whole numbers with a leading zero.
  std::string_view code;
};

Style style_of(const Dictionary& words, const WordValues& reading) {
  Style style;
  std::size_t negatives = 0;
  for (std::uint32_t code = 0; code < words.size(); ++code) {
    if (reading.kinds[code] != WordKind::value) continue;
    // One negative number among codes, such as -1, stands for a missing one.
    if (words.text(code).starts_with('-') && words.text(code).find_first_of(".,") == std::string_view::npos &&
        ++negatives == 1)
      continue;
    const auto parts = parts_of(words.text(code));
    style.all_whole = style.all_whole && parts && parts->fraction.empty();
    style.may_be_versions = style.may_be_versions && parts && !has_leading_zero(parts->fraction);
    if (!parts) continue;
    style.has_padded_fraction = style.has_padded_fraction || parts->fraction.ends_with('0');
    if (has_leading_zero(parts->whole) && parts->whole.size() > style.code.size()) style.code = parts->whole;
  }
  return style;
}

/// Whether a padded zero such as 00000 is clearly the commonest cell, and no other number is written in two
/// ways. That is usual for amounts in a fixed-width file, and rare for codes.
bool holds_amounts(const Dictionary& words, const CellCounts& counts, const WordValues& reading) {
  std::size_t zeros = 0;
  std::size_t commonest_zero = 0;
  std::size_t commonest_other = 0;
  for (std::uint32_t code = 0; code < words.size(); ++code) {
    if (reading.kinds[code] != WordKind::value) continue;
    const bool is_zero = reading.values[code] == 0;
    zeros += is_zero ? counts.words[code] : 0;
    std::size_t& commonest = is_zero && words.text(code).size() > 1 ? commonest_zero : commonest_other;
    commonest = std::max(commonest, counts.words[code]);
  }
  const auto is_not_zero = [](const Parts& parts) {
    return parts.whole.find_first_not_of('0') != std::string_view::npos;
  };
  // One zero of another width is a slip.
  return commonest_zero >= 8 && 4 * commonest_zero > 5 * commonest_other && zeros <= commonest_zero + 1 &&
         !find_twins(words, reading, is_not_zero);
}

}  // namespace

bool may_hide_padding(const RawColumn& raw, char decimal) {
  shapes::Set set = raw.shapes;
  for (std::size_t code = 0; code < raw.dictionary.size(); ++code) {
    const std::string_view text = raw.dictionary.text(code);
    if (parts_of(text)) set |= shapes::of(text, decimal);
  }
  return shapes::hints_at_codes(set) || (shapes::mixes_padding(set) && has_few_values(raw.cells));
}

bool padding_makes_names(const Dictionary& words, const CellCounts& counts, const WordValues& reading,
                         const TypingRules& rules, Remarks& remarks) {
  const Style style = style_of(words, reading);
  if (style.all_whole) {
    // Months and hours are padded to two digits, and keep their order as numbers.
    if (style.code.empty() ||
        (style.code.size() == 2 && !find_twins(words, reading, [](const Parts&) { return true; })))
      return false;
    const bool are_codes = !holds_amounts(words, counts, reading);
    remarks.notes.push_back(fmt::format(
        "'{}' has leading zeros, as in '{}', and is read as {}", rules.name, excerpt(style.code),
        are_codes ? "categories; --numeric reads numbers" : "numbers; --categorical keeps the zeros"));
    return are_codes;
  }
  if (!style.has_padded_fraction || !has_few_values(reading.values)) return false;
  // 1 and 1.0 are one number in any column.
  const auto has_fraction = [](const Parts& parts) {
    return parts.fraction.find_first_not_of('0') != std::string_view::npos;
  };
  // Versions count up from 0, so 2.5 beside 2.50 alone is far more often a half.
  const auto is_no_half = [&](const Parts& parts) {
    return has_fraction(parts) && parts.fraction != "5" && parts.fraction != "50";
  };
  const auto doubtful = style.may_be_versions ? find_twins(words, reading, is_no_half) : std::nullopt;
  const auto twins = doubtful ? doubtful : find_twins(words, reading, has_fraction);
  if (!twins) return false;
  const std::string_view text = words.text(twins->second);
  const std::string both = fmt::format("'{}' and '{}'", excerpt(words.text(twins->first)), excerpt(text));
  if (!doubtful) {
    remarks.notes.push_back(
        fmt::format("{} in '{}' are read as one number; --categorical keeps them apart", both, rules.name));
  } else if (text.find(',') != std::string_view::npos && !rules.comma_is_likely()) {
    remarks.notes.push_back(fmt::format(
        "'{}' holds lists such as {}, and is read as categories; --numeric reads numbers", rules.name, both));
    return true;
  } else {
    remarks.questions.push_back({words.words[twins->second].line, both + " may be two names or one number",
                                 option_text("categorical", rules.name),
                                 "keeps them apart, and --numeric reads numbers"});
  }
  return false;
}

}  // namespace roughcut
