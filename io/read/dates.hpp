#pragma once

#include <optional>
#include <string_view>

#include "read/settings.hpp"
#include "table/column.hpp"

namespace roughcut {

struct Moment {
  double seconds;
  Quantity quantity;
  /// A date's year, and whether it was written with two digits.
  int year = 0;
  bool has_short_year = false;
};

/// The first of the hundred years that POSIX reads two digits as.
inline constexpr int usual_first_year = 1969;

/// A date, a time, or both with perhaps a zone; or a duration, which counts as a time. `order` counts only
/// where neither a leading year of four digits nor a month's name shows it.
std::optional<Moment> parse_moment(std::string_view text, DateOrder order, int first_year = usual_first_year);

inline constexpr DateOrder date_orders[] = {DateOrder::dmy, DateOrder::mdy, DateOrder::ymd};

/// Whether the text is one on its own. "3 days" and P3D are durations only beside such texts.
bool is_moment(std::string_view text);

/// The first year from `first_year` on that ends in these two digits.
inline int year_from(int two_digits, int first_year) {
  return first_year + (two_digits + 100 - first_year % 100) % 100;
}

/// From 1, or -1 if the word shortens no English month.
int month_named(std::string_view word);

/// Seconds since 1970. None if there is no such day.
std::optional<double> midnight_of(int year, int month, int day);

/// The seconds by which a zone such as Z, UTC or +01:00 runs ahead of UTC. No text at all is UTC.
std::optional<int> zone_offset(std::string_view zone);

}  // namespace roughcut
