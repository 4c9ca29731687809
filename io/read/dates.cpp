#include "read/dates.hpp"

#include <array>
#include <chrono>

#include "read/scanner.hpp"
#include "table/cell_text.hpp"
#include "text/unicode.hpp"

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

double take_fraction(Scanner& scanner) {
  if (!scanner.skip('.') && !scanner.skip(',')) return 0;
  double fraction = 0;
  double scale = 1;
  for (const char digit : scanner.take_while(is_digit)) {
    fraction = 10 * fraction + (digit - '0');
    scale *= 10;
  }
  return fraction / scale;
}

std::optional<double> take_time(Scanner& scanner) {
  int hours = whole(scanner.take_while(is_digit), 1, 5);
  if (hours < 0 || !scanner.skip(':')) return std::nullopt;
  const int minutes = whole(scanner.take_while(is_digit), 2, 2);
  const int seconds = scanner.skip(':') ? whole(scanner.take_while(is_digit), 2, 2) : 0;
  if (minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60) return std::nullopt;
  const double fraction = take_fraction(scanner);
  scanner.skip_blanks();
  Scanner ahead = scanner;
  if (const std::string half = folded(ahead.take_while(is_letter)); half == "am" || half == "pm") {
    if (hours > 12) return std::nullopt;
    hours = hours % 12 + (half == "pm" ? 12 : 0);
    scanner = ahead;
  }
  return hours * 3600 + minutes * 60 + seconds + fraction;
}

/// ISO 8601's 1430 or 143059.
std::optional<double> take_compact_time(Scanner& scanner) {
  const std::string_view digits = scanner.take_while(is_digit);
  if (digits.size() != 4 && digits.size() != 6) return std::nullopt;
  const int clock = whole(digits, 4, 6) * (digits.size() == 4 ? 100 : 1);
  const int hours = clock / 10000;
  const int minutes = clock / 100 % 100;
  if (hours > 24 || minutes > 59 || clock % 100 > 60) return std::nullopt;
  return hours * 3600 + minutes * 60 + clock % 100 + take_fraction(scanner);
}

/// ISO 8601's P3DT4H. Months and years have no fixed length.
std::optional<double> iso_duration(Scanner scanner) {
  double seconds = 0;
  std::string_view units = "WD";
  do {
    if (scanner.skip('T')) units = "HMS";
    const int count = whole(scanner.take_while(is_digit), 1, 8);
    const double fraction = take_fraction(scanner);
    const char unit = scanner.peek();
    if (count < 0 || units.find(unit) == std::string_view::npos) return std::nullopt;
    scanner.take(1);
    seconds +=
        (count + fraction) * std::array{7 * 86400, 86400, 3600, 60, 1}[std::string_view("WDHMS").find(unit)];
  } while (!scanner.done());
  return seconds;
}

/// A time on its own, or days and a time as pandas, Python and PostgreSQL write them: -1 days +23:00:00.
std::optional<double> duration(Scanner scanner) {
  if (scanner.skip('P')) return iso_duration(scanner);
  double sign = scanner.skip('-') ? -1 : 1;
  double seconds = 0;
  Scanner ahead = scanner;
  const int days = whole(ahead.take_while(is_digit), 1, 6);
  ahead.skip_blanks();
  if (const std::string_view word = ahead.take_while(is_letter);
      days >= 0 && (word == "day" || word == "days")) {
    seconds = sign * days * day_seconds;
    scanner = ahead;
    if (scanner.done()) return seconds;
    scanner.skip(',');
    scanner.skip_blanks();
    sign = !scanner.skip('+') && scanner.skip('-') ? -1 : 1;
  }
  const auto time = take_time(scanner);
  return time && scanner.done() ? std::optional(seconds + sign * *time) : std::nullopt;
}

std::optional<Moment> take_date(Scanner& scanner, DateOrder order, int first_year) {
  const auto date = [&](std::string_view year_digits, int month, int day) -> std::optional<Moment> {
    int year = whole(year_digits, 2, 4);
    if (year < 0 || year_digits.size() == 3) return std::nullopt;
    if (year_digits.size() == 2) year = year_from(year, first_year);
    const auto midnight = midnight_of(year, month, day);
    if (!midnight) return std::nullopt;
    return Moment{*midnight, Quantity::date, year, year_digits.size() == 2};
  };
  const auto two = [](std::string_view digits) { return whole(digits, 1, 2); };
  // Without its T, 20240131 is a number.
  if (scanner.rest.size() > 8 && scanner.rest[8] == 'T' && whole(scanner.rest.substr(0, 8), 8, 8) >= 0) {
    const std::string_view digits = scanner.take(8);
    return date(digits.substr(0, 4), two(digits.substr(4, 2)), two(digits.substr(6)));
  }
  std::array<std::string_view, 3> fields;
  std::array<std::string_view, 2> marks;
  for (std::size_t i = 0; i < 3; ++i) {
    fields[i] = is_letter(scanner.peek()) ? scanner.take_while(is_letter) : scanner.take_while(is_digit);
    if (i < 2) marks[i] = scanner.take_while([](char c) { return std::string_view("-/., ").find(c) < 5; });
  }
  const auto [a, b, c] = fields;
  if (c.empty()) {
    if (!marks[1].empty()) return std::nullopt;
    if (b.size() == 4) return date(b, marks[0] == "/" ? whole(a, 2, 2) : month_named(a), 1);
    return a.size() == 4 && marks[0] == "-" ? date(a, whole(b, 2, 2), 1) : std::nullopt;
  }
  if (month_named(a) > 0) return date(c, month_named(a), two(b));
  if (month_named(b) > 0) {
    return a.size() == 4 ? date(a, month_named(b), two(c)) : date(c, month_named(b), two(a));
  }
  if (marks[0] != marks[1] || (marks[0] != "-" && marks[0] != "/" && marks[0] != ".")) return std::nullopt;
  if (a.size() == 4) return date(a, two(b), two(c));
  // 1.2.10 is a version.
  if (c.size() < 4 && marks[0] != "/" && (a.size() != 2 || b.size() != 2)) return std::nullopt;
  if (order == DateOrder::ymd) return date(a, two(b), two(c));
  return order == DateOrder::dmy ? date(c, two(b), two(a)) : date(c, two(a), two(b));
}

}  // namespace

int month_named(std::string_view word) {
  return place_among<12>(word, {"january", "february", "march", "april", "may", "june", "july", "august",
                                "september", "october", "november", "december"});
}

std::optional<double> midnight_of(int year, int month, int day) {
  if (month < 1 || day < 1) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return day_seconds * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<int> zone_offset(std::string_view zone) {
  Scanner scanner{zone};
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

std::optional<Moment> parse_moment(std::string_view text, DateOrder order, int first_year) {
  if (text.size() < 3 || text.size() > longest_moment) return std::nullopt;
  const std::string plain = with_ascii_digits(text);
  Scanner scanner{plain};
  if (const auto seconds = duration(scanner)) return Moment{*seconds, Quantity::time};
  skip_weekday(scanner);
  auto moment = take_date(scanner, order, first_year);
  if (!moment || scanner.done()) return moment;
  const bool has_t = scanner.skip('T');
  if (!has_t) scanner.skip(',');
  scanner.skip_blanks();
  const bool is_compact = has_t && Scanner(scanner).take_while(is_digit).size() >= 4;
  const auto time = is_compact ? take_compact_time(scanner) : take_time(scanner);
  const auto offset = zone_offset(scanner.rest);
  if (!time || !offset) return std::nullopt;
  moment->seconds = moment->seconds - *offset + *time;
  return moment;
}

bool is_moment(std::string_view text) {
  if (text.find_first_of("-/.: T") == std::string_view::npos || text.ends_with("day") ||
      text.ends_with("days"))
    return false;
  return std::any_of(std::begin(date_orders), std::end(date_orders),
                     [&](DateOrder order) { return parse_moment(text, order).has_value(); });
}

}  // namespace roughcut
