#pragma once

#include <optional>
#include <string_view>

#include "read/settings.hpp"
#include "table/column.hpp"

namespace roughcut {

struct Moment {
  double seconds;
  Quantity quantity;
};

/// A date, a time, or both with perhaps a zone. `order` counts only where neither a leading year of four
/// digits nor a month's name shows it.
std::optional<Moment> parse_moment(std::string_view text, DateOrder order);

inline constexpr DateOrder date_orders[] = {DateOrder::dmy, DateOrder::mdy, DateOrder::ymd};

bool is_moment(std::string_view text);

}  // namespace roughcut
