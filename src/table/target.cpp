#include "table/target.hpp"

#include <algorithm>

#include "error.hpp"
#include "table/cell_text.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_numeric_classes = 32;

void set_classes(Target& target, const Column& column) {
  target.classes = code_values(column.values);
  for (std::size_t row = 0; row < column.values.size(); ++row) {
    if (static_cast<std::size_t>(target.classes[row]) < target.class_names.size()) continue;
    target.class_names.push_back(cell_text(column, column.values[row]));
  }
}

void set_ranks(Target& target, const Column& column, const Ranking& ranking, int bins) {
  const std::size_t rows = ranking.order.size();
  target.ranks = ranking.spread(
      rows, 0.0, [&](std::size_t place) { return ranking.mid_rank(place) / static_cast<double>(rows); });
  const std::vector<std::int32_t> intervals = equal_frequency_bins(ranking, bins);
  target.classes = ranking.spread(rows, 0, [&](std::size_t place) { return intervals[place]; });
  for (auto first = intervals.begin(); first != intervals.end();) {
    const auto end = std::upper_bound(first, intervals.end(), *first);
    target.class_names.push_back(
        fmt::format("[{}, {}]", cell_text(column, ranking.distinct[first - intervals.begin()]),
                    cell_text(column, ranking.distinct[end - intervals.begin() - 1])));
    first = end;
  }
}

}  // namespace

Target make_target(const Column& column, std::optional<TargetType> type, int bins) {
  const bool numeric = column.type == ColumnType::numeric;
  if (!numeric && type == TargetType::continuous) {
    throw Error(ExitCode::bad_data, "--target-type number needs numbers, but the target '{}' holds text",
                column.name);
  }
  const Ranking ranking = rank_values(column.values);
  const auto is_whole = [](double value) { return value == std::floor(value); };
  const bool like_classes =
      !numeric || (ranking.distinct.size() <= most_numeric_classes &&
                   std::all_of(ranking.distinct.begin(), ranking.distinct.end(), is_whole));
  Target target;
  target.name = column.name;
  target.type = type.value_or(like_classes ? TargetType::classes : TargetType::continuous);
  if (target.type == TargetType::classes || ranking.distinct.size() == 1) {
    set_classes(target, column);
  } else {
    set_ranks(target, column, ranking, bins);
  }
  if (ranking.distinct.size() == 1) {
    throw Error(ExitCode::bad_data,
                "the target '{}' has a single class, '{}', so there is nothing to tell apart", column.name,
                target.class_names.front());
  }
  return target;
}

Target no_target(std::size_t rows) {
  Target target;
  target.classes.assign(rows, 0);
  target.class_names = {""};
  return target;
}

}  // namespace roughcut
