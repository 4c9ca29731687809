#include "loo/score_tests.hpp"

#include <algorithm>

#include "default_method.hpp"

namespace roughcut {

double p_limit(std::vector<double> p_values, double level) {
  std::sort(p_values.begin(), p_values.end());
  const auto limit = [&](std::size_t finds) {
    return level * static_cast<double>(finds) / static_cast<double>(p_values.size());
  };
  std::size_t finds = p_values.size();
  while (finds > 0 && p_values[finds - 1] >= limit(finds)) --finds;
  return finds > 0 ? limit(finds) : 0;
}

double relevance_limit(const std::vector<double>& p_values) {
  const double strict = p_limit(p_values, loo::relevance_level);
  const auto shown = static_cast<double>(
      std::count_if(p_values.begin(), p_values.end(), [&](double p) { return p < strict; }));
  return shown == 0 ? 0 : p_limit(p_values, std::min(loo::loosest_level, loo::level_a_find * shown));
}

}  // namespace roughcut
