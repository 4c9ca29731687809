#include "read/date_pattern.hpp"

#include <charconv>

#include "read/scanner.hpp"
#include "table/cell_text.hpp"
#include "text/unicode.hpp"

namespace roughcut {
namespace {

/// Java reads two digits as a year at most 80 years back. A fixed start keeps results repeatable.
constexpr int first_short_year = 1945;

class PatternReader {
 public:
  PatternReader(std::string_view text, std::string_view pattern)
      : text_{text},
        pattern_{pattern},
        m_is_month_(pattern.find_first_of("MHhKks") == std::string_view::npos) {}

  std::optional<Moment> read() {
    bool is_quoted = false;
    while (!pattern_.done()) {
      const char sign = pattern_.take(1)[0];
      if (sign == '\'' && !pattern_.skip('\'')) {
        is_quoted = !is_quoted;
      } else if (is_quoted || !is_letter(sign) ? !text_.skip(sign) : !read_field(sign)) {
        return std::nullopt;
      }
    }
    if (is_afternoon_) hours_ = hours_ % 12 + (*is_afternoon_ ? 12 : 0);
    const auto midnight = midnight_of(year_, month_, day_);
    if (!text_.done() || !midnight) return std::nullopt;
    const double time = hours_ * 3600 + minutes_ * 60 + seconds_ + milliseconds_ / 1000.0;
    if (!has_date_) return Moment{time, Quantity::time};
    return Moment{*midnight + (day_of_year_ - 1) * day_seconds + time - offset_, Quantity::date};
  }

 private:
  bool read_field(char letter) {
    const std::size_t width = 1 + pattern_.take_while([&](char c) { return c == letter; }).size();
    // Some files write yyyy-mm-dd, although m is the minute.
    if (letter == 'm' && m_is_month_) letter = 'M';
    has_date_ = has_date_ || std::string_view("yYMdD").find(letter) != std::string_view::npos;
    switch (letter) {
      case 'y':
      case 'Y': {
        const std::size_t before = text_.rest.size();
        if (!read_number(width, 0, 9999, year_)) return false;
        if (before - text_.rest.size() == 2) year_ = year_from(year_, first_short_year);
        return true;
      }
      case 'M':
        if (width < 3) return read_number(width, 1, 12, month_);
        month_ = month_named(text_.take_while(is_letter));
        return month_ > 0;
      case 'd':
        return read_number(width, 1, 31, day_);
      case 'D':
        return read_number(width, 1, 366, day_of_year_);
      case 'E':
        return !text_.take_while(is_letter).empty();
      case 'H':
      case 'h':
      case 'K':
      case 'k':
        if (!read_number(width, 0, 24, hours_)) return false;
        if (letter == 'k') hours_ %= 24;
        return true;
      case 'a': {
        const std::string half = folded(text_.take(2));
        is_afternoon_ = half == "pm";
        return half == "am" || half == "pm";
      }
      case 'm':
        return read_number(width, 0, 59, minutes_);
      case 's':
        return read_number(width, 0, 60, seconds_);
      case 'S':
        return read_number(width, 0, 999, milliseconds_);
      case 'z':
      case 'Z':
      case 'X': {
        const auto offset = zone_offset(text_.take_while([](char c) { return !is_blank(c); }));
        offset_ = offset.value_or(0);
        return offset.has_value();
      }
      default:
        return false;
    }
  }

  /// The width counts only where another field follows with no sign between, as in ddMMyyyy.
  bool read_number(std::size_t width, int least, int most, int& value) {
    const std::string_view digits =
        Scanner{text_.rest.substr(0, is_letter(pattern_.peek()) ? width : 4)}.take_while(is_digit);
    text_.take(digits.size());
    return std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc{} &&
           value >= least && value <= most;
  }

  Scanner text_;
  Scanner pattern_;
  bool m_is_month_;
  bool has_date_ = false;
  int year_ = 1970;
  int month_ = 1;
  int day_ = 1;
  int day_of_year_ = 1;
  int hours_ = 0;
  int minutes_ = 0;
  int seconds_ = 0;
  int milliseconds_ = 0;
  int offset_ = 0;
  std::optional<bool> is_afternoon_;
};

}  // namespace

std::optional<Moment> parse_by_pattern(std::string_view text, std::string_view pattern) {
  return PatternReader(text, pattern).read();
}

}  // namespace roughcut
