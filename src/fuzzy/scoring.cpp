#include "fuzzy/scoring.hpp"

#include "table/ranking.hpp"

namespace roughcut {

std::vector<double> class_shares(const Target& target) {
  const std::size_t rows = target.classes.size();
  if (target.type != TargetType::continuous) {
    const std::vector<std::size_t> sizes = class_sizes(target);
    std::vector<double> shares;
    shares.reserve(rows);
    for (const std::int32_t label : target.classes)
      shares.push_back(static_cast<double>(sizes[label]) / static_cast<double>(rows));
    return shares;
  }
  // The triangle is linear on each side of a value, so running sums give its total.
  const Ranking ranking = rank_values(target.ranks);
  const std::vector<double>& at = ranking.distinct;
  std::vector<long double> moments(at.size() + 1);
  for (std::size_t place = 0; place < at.size(); ++place) {
    moments[place + 1] = moments[place] + static_cast<long double>(at[place]) * ranking.count(place);
  }
  return ranking.spread(rows, 0.0, [&](std::size_t place) {
    const auto side = [&](std::size_t first, std::size_t end) {
      const long double count = ranking.starts[end] - ranking.starts[first];
      return count - std::abs(moments[end] - moments[first] - count * at[place]) / target_width;
    };
    const std::size_t first = std::lower_bound(at.begin(), at.end(), at[place] - target_width) - at.begin();
    const std::size_t end = std::upper_bound(at.begin(), at.end(), at[place] + target_width) - at.begin();
    return static_cast<double>((side(first, place) + side(place, end)) / rows);
  });
}

double target_entropy(const Target& target) {
  double sum = 0;
  if (target.type == TargetType::continuous) {
    for (const double share : class_shares(target)) sum -= std::log2(share);
  } else {
    for (const double size : class_sizes(target))
      sum -= size * std::log2(size / static_cast<double>(target.classes.size()));
  }
  return sum / static_cast<double>(target.classes.size());
}

}  // namespace roughcut
