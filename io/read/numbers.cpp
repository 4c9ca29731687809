#include "read/numbers.hpp"

#include "read/fault.hpp"
#include "read/plain_number.hpp"
#include "read/scanner.hpp"
#include "text/unicode.hpp"

namespace roughcut {
namespace {

constexpr std::size_t longest_number = 400;
constexpr std::size_t longest_unit = 12;

/// The digits before the decimal mark, without thousands marks. India groups by two before the last three.
std::optional<std::string> take_whole_part(Scanner& scanner, char decimal) {
  std::string digits(scanner.take_while(is_digit));
  const char mark = scanner.peek();
  const auto at_group = [&] {
    return scanner.peek() == mark && scanner.rest.size() > 1 && is_digit(scanner.rest[1]);
  };
  if ((mark != other_decimal(decimal) && mark != ' ' && mark != '\'') || !at_group()) return digits;
  if (digits.empty() || digits.size() > 3 || digits[0] == '0') return std::nullopt;
  bool by_two = mark == ',' && digits.size() < 3;
  while (at_group()) {
    scanner.take(1);
    const std::string_view group = scanner.take_while(is_digit);
    by_two = by_two && group.size() == 2 && at_group();
    if (group.size() != 3 && !by_two) return std::nullopt;
    digits += group;
  }
  return digits;
}

std::string_view take_exponent(Scanner& scanner) {
  Scanner ahead = scanner;
  if (!ahead.skip('e') && !ahead.skip('E')) return {};
  if (!ahead.skip('+')) ahead.skip('-');
  if (ahead.take_while(is_digit).empty()) return {};
  return scanner.take(scanner.rest.size() - ahead.rest.size());
}

/// Whether there is a minus.
bool take_sign(Scanner& scanner) {
  return !scanner.skip('+') && scanner.skip('-');
}

}  // namespace

std::optional<WrittenNumber> parse_number(std::string_view text, char decimal) {
  if (text.empty() || text.size() > longest_number || is_letter(text[0])) return std::nullopt;
  const std::string plain = with_ascii_digits(text);
  Scanner scanner{plain};
  bool negative = plain.size() > 2 && plain.front() == '(' && plain.back() == ')';
  if (negative) scanner.rest = scanner.rest.substr(1, plain.size() - 2);
  negative = negative || take_sign(scanner);
  std::string_view unit = scanner.take(currency_size(scanner.rest));
  if (!unit.empty()) {
    scanner.skip_blanks();
    negative = negative || take_sign(scanner);
  }
  std::optional<std::string> digits = take_whole_part(scanner, decimal);
  if (!digits) return std::nullopt;
  if (scanner.skip(decimal)) digits->append(1, '.').append(scanner.take_while(is_digit));
  const std::string_view exponent = take_exponent(scanner);
  digits->append(exponent);
  if (scanner.rest == "-" && !negative) negative = scanner.skip('-');
  scanner.skip_blanks();
  if (!scanner.done()) {
    if (!unit.empty() || scanner.rest.size() > longest_unit) return std::nullopt;
    unit = scanner.rest;
    if (unit.find_first_of("0123456789,-") != std::string_view::npos || unit[0] == '.') return std::nullopt;
  }
  // Moving the point in the text, unlike dividing, gives the double nearest to what was meant.
  if (unit == "%" && exponent.empty()) digits->append("e-2");
  double value = 0;
  const char* const end = digits->data() + digits->size();
  const auto [stop, fault] = fast_float::from_chars(digits->data(), end, value);
  if (fault != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
  if (unit == "%" && !exponent.empty()) value /= 100;
  return WrittenNumber{negative ? -value : value, std::string(unit),
                       unit != "%" && currency_size(unit) != unit.size()};
}

std::optional<double> number_value(std::string_view text, char decimal) {
  const char* const end = text.data() + text.size();
  if (double value = 0; !text.empty() && plain_number(text.data(), end, decimal, value) == end) return value;
  const auto number = parse_number(text, decimal);
  return number && !number->may_be_name ? std::optional(number->value) : std::nullopt;
}

Question doubtful_mark(std::string_view number, std::uint64_t line) {
  return {line, fmt::format("the mark in '{}' may be for decimals or for thousands", excerpt(number)),
          "--decimal point", "or --decimal comma names the decimal mark"};
}

bool is_address(std::string_view text) {
  Scanner scanner{text};
  for (int part = 0; part < 4; ++part) {
    if (part > 0 && !scanner.skip('.')) return false;
    const std::string_view digits = scanner.take_while(is_digit);
    if (digits.empty() || digits.size() > 3 || (digits.size() == 3 && digits > "255")) return false;
  }
  return scanner.done();
}

bool is_infinite(std::string_view text) {
  Scanner scanner{text};
  take_sign(scanner);
  double value = 0;
  const char* const end = text.data() + text.size();
  return scanner.rest == "∞" ||
         (fast_float::from_chars(scanner.rest.data(), end, value).ptr == end && std::isinf(value));
}

}  // namespace roughcut
