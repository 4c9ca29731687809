#include "fuzzy/line.hpp"

#include <limits>

namespace roughcut {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The known values of a ranking: all but a last, infinite one that stands for the gaps.
struct Known {
  const Ranking& ranking;
  std::size_t places;

  long double value(std::size_t place) const { return ranking.distinct[place]; }
  long double rows() const { return ranking.starts[places]; }

  long double deviation() const {
    long double mean = 0;
    for (std::size_t place = 0; place < places; ++place)
      mean += (value(place) - value(0)) * ranking.count(place);
    mean /= rows();
    long double squares = 0;
    for (std::size_t place = 0; place < places; ++place) {
      const long double offset = value(place) - value(0) - mean;
      squares += offset * offset * ranking.count(place);
    }
    return std::sqrt(squares / rows());
  }

  /// Passes over the mean if only filled cells have it.
  long double smallest_step(double mean, std::size_t filled) const {
    long double smallest = std::numeric_limits<long double>::infinity();
    for (std::size_t place = 1, previous = 0; place < places; ++place) {
      if (ranking.distinct[place] == mean && ranking.count(place) == filled) continue;
      smallest = std::min(smallest, value(place) - value(previous));
      previous = place;
    }
    return smallest;
  }
};

}  // namespace

bool Line::is_discrete() const {
  return std::all_of(steps.begin(), steps.end(), [](double step) { return step == infinity; });
}

std::vector<double> Line::positions(double reach) const {
  const std::size_t places = ranking.distinct.size();
  std::vector<double> at(places);
  if (places > 0) {
    const std::size_t known = ranking.starts[places - (ranking.distinct.back() == infinity ? 1 : 0)];
    const std::size_t middle = std::upper_bound(ranking.starts.begin(), ranking.starts.end(), known / 2) -
                               ranking.starts.begin() - 1;
    long double walked = 0;
    for (std::size_t place = middle + 1; place < places; ++place) {
      walked += std::min(reach, steps[place - 1]);
      // The gaps, which come last, go to a whole number: that narrows to float32 exactly.
      at[place] = static_cast<double>(steps[place - 1] == infinity ? std::ceil(walked) : walked);
    }
    walked = 0;
    for (std::size_t place = middle; place-- > 0;)
      at[place] = static_cast<double>(walked -= std::min(reach, steps[place]));
  }
  return ranking.spread(rows, missing_cell, [&](std::size_t place) { return at[place]; });
}

Line make_line(Column column, const Relation& relation) {
  const bool numeric = column.type == ColumnType::numeric;
  const std::size_t gaps = count_missing(column.values);
  const double mean =
      numeric && gaps > 0 && relation.missing == MissingRule::mean ? known_mean(column.values) : missing_cell;
  if (relation.missing != MissingRule::any) {
    std::replace_if(column.values.begin(), column.values.end(), is_missing,
                    is_missing(mean) ? infinity : mean);
  }
  Line line{column.values.size(), rank_values(column.values), {}};
  const Ranking& ranking = line.ranking;
  if (ranking.distinct.empty()) return line;
  line.steps.assign(ranking.distinct.size() - 1, infinity);
  const Known known{ranking, ranking.distinct.size() - (ranking.distinct.back() == infinity ? 1 : 0)};
  if (!numeric || relation.kernel == Kernel::equal || known.places < 2) return line;

  long double unit = known.rows();
  if (relation.scale == Scale::range) unit = known.value(known.places - 1) - known.value(0);
  if (relation.scale == Scale::sd) unit = known.deviation();
  if (relation.scale == Scale::gap) unit = known.smallest_step(mean, gaps);
  for (std::size_t place = 0; place + 1 < known.places; ++place) {
    const long double step = relation.scale == Scale::rank
                                 ? ranking.mid_rank(place + 1) - ranking.mid_rank(place)
                                 : known.value(place + 1) - known.value(place);
    line.steps[place] = static_cast<double>(step / (unit * relation.width));
  }
  return line;
}

}  // namespace roughcut
