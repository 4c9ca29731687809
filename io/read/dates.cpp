#include "read/dates.hpp"

#include <array>
#include <chrono>

#include "read/scanner.hpp"
#include "read/unicode.hpp"

namespace roughcut {
namespace {

constexpr std::size_t longest_moment = 48;

/// -1 unless there are from `fewest` to `most` digits.
int whole(std::string_view digits, std::size_t fewest, std::size_t most) {
  if (digits.size() < fewest || digits.size() > most) return -1;
  int value = 0;
  for (const char digit : digits) {
    if (!is_digit(digit)) return -1;
    value = 10 * value + digit - '0';
  }
  return value;
}

/// The place from 1 of the name that `word` shortens, or -1.
template <std::size_t count>
int place_among(std::string_view word, const std::array<std::string_view, count>& names) {
  if (word.size() < 3 || !is_letter(word[0])) return -1;
  const std::string key = folded(word);
  for (std::size_t place = 0; place < count; ++place) {
    if (names[place].starts_with(key)) return static_cast<int>(place) + 1;
  }
  return -1;
}

int month_named(std::string_view word) {
  return place_among<12>(word, {"january", "february", "march", "april", "may", "june", "july", "august",
                                "september", "october", "november", "december"});
}

void skip_weekday(Scanner& scanner) {
  Scanner ahead = scanner;
  if (place_among<7>(ahead.take_while(is_letter),
                     {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}) < 0) {
    return;
  }
  ahead.skip(',');
  ahead.skip_blanks();
  scanner = ahead;
}

std::optional<double> take_time(Scanner& scanner) {
  int hours = whole(scanner.take_while(is_digit), 1, 3);
  if (hours < 0 || !scanner.skip(':')) return std::nullopt;
  const int minutes = whole(scanner.take_while(is_digit), 2, 2);
  const int seconds = scanner.skip(':') ? whole(scanner.take_while(is_digit), 2, 2) : 0;
  if (minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60) return std::nullopt;
  double fraction = 0;
  if (scanner.skip('.') || scanner.skip(',')) {
    double scale = 1;
    for (const char digit : scanner.take_while(is_digit)) {
      fraction = 10 * fraction + (digit - '0');
      scale *= 10;
    }
    fraction /= scale;
  }
  scanner.skip_blanks();
  Scanner ahead = scanner;
  if (const std::string half = folded(ahead.take_while(is_letter)); half == "am" || half == "pm") {
    if (hours > 12) return std::nullopt;
    hours = hours % 12 + (half == "pm" ? 12 : 0);
    scanner = ahead;
  }
  return hours * 3600 + minutes * 60 + seconds + fraction;
}

/// The seconds by which the zone that is all of `scanner` runs ahead of UTC.
std::optional<int> zone_offset(Scanner scanner) {
  scanner.skip_blanks();
  const std::string_view name = scanner.take_while(is_letter);
  if (!name.empty() && name != "Z" && name != "UTC" && name != "GMT") return std::nullopt;
  if (scanner.done()) return 0;
  const char sign = scanner.take(1)[0];
  const int hours = whole(scanner.take(2), 2, 2);
  scanner.skip(':');
  const int minutes = scanner.done() ? 0 : whole(scanner.rest, 2, 2);
  if ((sign != '+' && sign != '-') || hours < 0 || minutes < 0) return std::nullopt;
  return (sign == '-' ? -1 : 1) * (hours * 3600 + minutes * 60);
}

std::optional<double> midnight_of(std::string_view year_digits, int month, int day) {
  int year = whole(year_digits, 2, 4);
  if (year < 0 || year_digits.size() == 3 || month < 1 || day < 1) return std::nullopt;
  // As POSIX reads two digits.
  if (year_digits.size() == 2) year += year < 69 ? 2000 : 1900;
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> take_date(Scanner& scanner, DateOrder order) {
  std::array<std::string_view, 3> fields;
  std::array<std::string_view, 2> marks;
  for (std::size_t i = 0; i < 3; ++i) {
    fields[i] = is_letter(scanner.peek()) ? scanner.take_while(is_letter) : scanner.take_while(is_digit);
    if (i < 2) marks[i] = scanner.take_while([](char c) { return std::string_view("-/., ").find(c) < 5; });
  }
  const auto [a, b, c] = fields;
  const auto two = [](std::string_view digits) { return whole(digits, 1, 2); };
  if (c.empty()) {
    if (!marks[1].empty()) return std::nullopt;
    if (b.size() == 4) return midnight_of(b, marks[0] == "/" ? whole(a, 2, 2) : month_named(a), 1);
    return a.size() == 4 && marks[0] == "-" ? midnight_of(a, whole(b, 2, 2), 1) : std::nullopt;
  }
  if (month_named(a) > 0) return midnight_of(c, month_named(a), two(b));
  if (month_named(b) > 0) {
    return a.size() == 4 ? midnight_of(a, month_named(b), two(c)) : midnight_of(c, month_named(b), two(a));
  }
  if (marks[0] != marks[1] || (marks[0] != "-" && marks[0] != "/" && marks[0] != ".")) return std::nullopt;
  if (a.size() == 4) return midnight_of(a, two(b), two(c));
  // 1.2.10 is a version.
  if (c.size() < 4 && marks[0] != "/" && (a.size() != 2 || b.size() != 2)) return std::nullopt;
  if (order == DateOrder::ymd) return midnight_of(a, two(b), two(c));
  return order == DateOrder::dmy ? midnight_of(c, two(b), two(a)) : midnight_of(c, two(a), two(b));
}

}  // namespace

std::optional<Moment> parse_moment(std::string_view text, DateOrder order) {
  if (text.size() < 4 || text.size() > longest_moment) return std::nullopt;
  const std::string plain = with_ascii_digits(text);
  Scanner scanner{plain};
  if (const auto time = take_time(scanner); time && scanner.done()) return Moment{*time, Quantity::time};
  scanner = {plain};
  skip_weekday(scanner);
  const auto date = take_date(scanner, order);
  if (!date) return std::nullopt;
  if (scanner.done()) return Moment{*date, Quantity::date};
  if (!scanner.skip('T')) scanner.skip(',');
  scanner.skip_blanks();
  const auto time = take_time(scanner);
  const auto offset = zone_offset(scanner);
  if (!time || !offset) return std::nullopt;
  return Moment{*date - *offset + *time, Quantity::date};
}

bool is_moment(std::string_view text) {
  if (text.find_first_of("-/.: ") == std::string_view::npos) return false;
  return std::any_of(std::begin(date_orders), std::end(date_orders),
                     [&](DateOrder order) { return parse_moment(text, order).has_value(); });
}

}  // namespace roughcut
