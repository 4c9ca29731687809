#include "read/years.hpp"

#include <algorithm>
#include <cstdlib>

namespace roughcut {

void Years::add(const Moment& moment) {
  const int year = moment.year;
  if (moment.has_short_year) {
    short_.set(year % 100);
  } else if (moment.quantity == Quantity::date) {
    full_ = full_ ? std::pair(std::min(full_->first, year), std::max(full_->second, year))
                  : std::pair(year, year);
  }
}

std::optional<std::pair<int, int>> Years::span_of_short_ones() const {
  std::optional<std::pair<int, int>> best;
  std::pair<int, int> least_cost;
  for (int first = 1800; first < 2100; ++first) {
    if (!short_[first % 100]) continue;
    int last = first + 99;
    while (!short_[last % 100]) --last;
    const auto [low, high] = full_.value_or(std::pair(first, last));
    const std::pair cost(std::max(high, last) - std::min(low, first), std::abs(first + last - 2 * 1990));
    if (best && cost >= least_cost) continue;
    best = {first, last};
    least_cost = cost;
  }
  return best;
}

}  // namespace roughcut
