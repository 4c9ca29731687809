#include "table/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "random.hpp"

namespace roughcut {
namespace {

constexpr double churn_rate = 0.073;

/// Columns of one sort in the small table of KDD Cup 2009. Level counts are for its 50,000 rows.
struct Family {
  std::size_t count;
  ColumnType type;
  double gap_share;
  double fewest_levels;
  double most_levels;
  double skew;
};

constexpr auto number = ColumnType::numeric;
constexpr auto category = ColumnType::categorical;
/// The first 76 columns are those at most 90% missing.
constexpr std::size_t churn_usable = 76;
constexpr std::array<Family, 18> churn_families{{
    {1, number, 0, 130, 130, 1.5},
    {2, number, 0, 60000, 900000, 1},
    {27, number, 0.105, 4, 3000, 5},
    {8, number, 0.105, 20000, 90000, 3},
    {1, number, 0.28, 50, 50, 1},
    {2, number, 0.45, 8, 60000, 3},
    {1, number, 0.58, 100, 100, 1},
    {13, category, 0, 2, 30, 5},
    {3, category, 0.105, 4, 22, 5},
    {4, category, 0.64, 2, 4, 3},
    {5, category, 0, 50, 360, 3},
    {7, category, 0, 2000, 14000, 3},
    {2, category, 0.51, 30000, 30000, 1.5},
    {60, number, 0.97, 2, 3000, 6},
    {72, number, 0.982, 2, 3000, 6},
    {4, category, 0.98, 1, 1, 1},
    {16, number, 1, 1, 1, 1},
    {2, category, 1, 1, 1, 1},
}};

std::vector<PlannedColumn> plan_churn(const Recipe& recipe, Random& random) {
  std::vector<PlannedColumn> all;
  for (const Family& family : churn_families) {
    for (std::size_t i = 0; i < family.count; ++i) {
      const double along =
          static_cast<double>(i) / static_cast<double>(std::max<std::size_t>(1, family.count - 1));
      double levels = family.fewest_levels * std::pow(family.most_levels / family.fewest_levels, along);
      // Columns with thousands of values have more of them in a longer table.
      const bool grows = family.fewest_levels >= 2000;
      if (grows) levels *= static_cast<double>(recipe.rows) / 50000;
      all.push_back(
          {.name = "",
           .role = grows && family.type == category ? ColumnRole::near_identifier : ColumnRole::noise,
           .type = family.type,
           .levels = static_cast<std::size_t>(std::lround(std::max(1.0, levels))),
           .skew = family.skew,
           .gap_share = family.gap_share,
           .gap_block =
               static_cast<std::size_t>(1000 * family.gap_share) * 8 + (family.gap_share > 0.9 ? i % 5 : 0)});
    }
  }
  // A narrower table takes the usable columns first.
  std::vector<std::uint32_t> order = random.permutation(all.size());
  std::stable_partition(order.begin(), order.end(), [](std::uint32_t place) { return place < churn_usable; });
  std::vector<PlannedColumn> columns;
  for (std::size_t i = 0; i < recipe.columns; ++i) columns.push_back(all[order[i % all.size()]]);
  std::stable_partition(columns.begin(), columns.end(),
                        [](const PlannedColumn& column) { return column.type == number; });
  return columns;
}

std::vector<PlannedColumn> plan_mixed(const Recipe& recipe, Random& random) {
  std::vector<PlannedColumn> columns(recipe.columns);
  for (std::size_t place = 0; place < columns.size(); ++place) {
    PlannedColumn& column = columns[place];
    column.gap_block = place;
    if (place % 3 == 1) column.gap_share = 0.1 * random.uniform();
    if (place % 20 == 7) {
      column.role = ColumnRole::near_identifier;
      column.type = category;
      column.levels = 2 * recipe.rows;
    } else if (place % 4 == 2) {
      column.type = category;
      column.levels = 3 + random.below(6);
    } else if (place % 4 == 3) {
      column.levels = 10 + random.below(200);
      column.skew = 2;
    }
  }
  return columns;
}

/// Where in [0, 1) the middle of the level that `draw` falls in lies: what the table shows of the draw.
double shown(const PlannedColumn& column, double draw, double level) {
  if (column.levels == 0) return draw;
  const auto edge = [&](double at) {
    return std::pow(at / static_cast<double>(column.levels), 1 / column.skew);
  };
  return (edge(level) + edge(level + 1)) / 2;
}

}  // namespace

Generator::Generator(const Recipe& recipe) : recipe_(recipe) {
  Random random(recipe.seed);
  columns_ = recipe.like == Likeness::churn   ? plan_churn(recipe, random)
             : recipe.like == Likeness::mixed ? plan_mixed(recipe, random)
                                              : std::vector<PlannedColumn>(recipe.columns);
  std::vector<std::size_t> relevant;
  std::size_t redundant = 0;
  for (const std::uint32_t place : random.permutation(columns_.size())) {
    PlannedColumn& column = columns_[place];
    column.name = fmt::format("{}{}", recipe.like == Likeness::churn ? "Var" : "x", place + 1);
    // Only a column that shows enough of its draw can be found by anyone.
    const bool shows_enough =
        column.gap_share < 0.3 &&
        (column.levels == 0 || column.levels >= 3 * static_cast<std::size_t>(column.skew));
    if (column.role != ColumnRole::noise || !shows_enough) continue;
    if (relevant.size() < recipe.relevant) {
      column.role = ColumnRole::relevant;
      relevant.push_back(place);
    } else if (redundant < recipe.redundant && !relevant.empty()) {
      column.role = ColumnRole::redundant;
      column.source = relevant[redundant++ % relevant.size()];
    }
  }
}

void Generator::fill_row(std::size_t row, std::span<double> cells) const {
  Random random(recipe_.seed, row + 1);
  const std::uint64_t gap_seed = random.bits();
  for (std::size_t place = 0; place < columns_.size(); ++place) cells[place] = random.uniform();
  for (std::size_t place = 0; place < columns_.size(); ++place) {
    if (columns_[place].role == ColumnRole::redundant && random.uniform() < 0.8)
      cells[place] = cells[columns_[place].source];
  }
  double signal = 0;
  double signals = 0;
  for (std::size_t place = 0; place < columns_.size(); ++place) {
    const PlannedColumn& column = columns_[place];
    const double draw = cells[place];
    const bool is_gap =
        column.gap_share > 0 && Random(gap_seed, column.gap_block).uniform() < column.gap_share;
    if (is_gap) {
      cells[place] = missing_cell;
    } else if (column.levels == 0) {
      cells[place] = std::round(1e4 * std::log((draw + 1e-9) / (1 - draw))) / 1e4;
    } else {
      cells[place] = std::floor(static_cast<double>(column.levels) * std::pow(draw, column.skew));
    }
    if (column.role != ColumnRole::relevant) continue;
    signal += is_gap ? random.normal() : std::sqrt(12.0) * (shown(column, draw, cells[place]) - 0.5);
    signals += 1;
  }
  const double noise_share = signals == 0 ? 1 : recipe_.like == Likeness::churn ? 0.4 : 0.1;
  const double outcome = signal * std::sqrt((1 - noise_share) / std::max(1.0, signals)) +
                         random.normal() * std::sqrt(noise_share);
  const double quantile = std::erfc(-outcome / std::sqrt(2.0)) / 2;
  const auto classes = static_cast<double>(recipe_.classes);
  double& target = cells[columns_.size()];
  target = recipe_.classes == 0 ? std::round(1e4 * outcome) / 1e4
                                : std::min(classes - 1, std::floor(classes * quantile));
  if (recipe_.like == Likeness::churn && recipe_.classes == 2) target = quantile > 1 - churn_rate ? 1 : 0;
}

}  // namespace roughcut
