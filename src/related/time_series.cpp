#include "related/time_series.hpp"

#include <algorithm>

#include "loo/score_tests.hpp"
#include "related/series.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

using Rows = std::vector<std::uint32_t>;

class SeriesSearch {
 public:
  SeriesSearch(const Comm& comm, const std::vector<Variety>& varieties, const std::vector<int>& fine)
      : comm_(comm), varieties_(varieties), fine_(fine) {}

  /// The attributes to bar, if the rows are a series as they stand.
  std::optional<std::vector<int>> as_given(const BinnedTable& table, const Target& target,
                                           bool is_interleaved = false) const {
    if (!drifts(target)) return std::nullopt;
    // A table that is merely sorted by a column that matters is no series.
    const std::vector<double> within = from_owners(comm_, table.owners, table.all(), [&](int a) {
      return target_autocorrelation_within(table.columns[a], target);
    });
    if (std::any_of(within.begin(), within.end(), [](double rest) { return rest < loo::least_agreement; }))
      return std::nullopt;
    struct Drift {
      double autocorrelation;
      bool is_sorted;
    };
    const std::vector<Drift> of_columns = from_owners(comm_, table.owners, table.all(), [&](int a) {
      return Drift{autocorrelation(table.columns[a], target), is_monotone(table.columns[a].codes)};
    });
    const auto above = [&](const std::vector<int>& attributes, double least) -> std::size_t {
      return std::count_if(attributes.begin(), attributes.end(), [&](int a) {
        return !of_columns[a].is_sorted && of_columns[a].autocorrelation >= least;
      });
    };
    // Columns of two or three values also run on in a table that lists every combination.
    std::vector<int> varied = table.all();
    std::erase_if(varied, [&](int a) { return varieties_[a].surprise < loo::drifting_surprise; });
    // Many files are loosely in order of time or place, so the target or the columns must show more. In a
    // table that is sorted by its target, or that repeats a pattern, only the columns can.
    const bool target_shows = !is_interleaved &&
                              !(target.type == TargetType::continuous && is_monotone(target.ranks)) &&
                              target_autocorrelation(target) >= loo::drift;
    if (!(target_shows && above(varied, loo::drift) > 0) && 2 * above(fine_, loo::drift) <= fine_.size() &&
        above(fine_, loo::strong_drift) <= 1)
      return std::nullopt;
    std::vector<int> doubted = table.all();
    std::erase_if(doubted, [&](int a) { return of_columns[a].autocorrelation < loo::least_agreement; });
    const std::vector<double> p_values = from_owners(
        comm_, table.owners, doubted, [&](int a) { return test_changes(table.columns[a], target); });
    const double limit = relevance_limit(p_values);
    std::vector<int> barred;
    for (std::size_t i = 0; i < doubted.size(); ++i) {
      if (p_values[i] >= limit) barred.push_back(doubted[i]);
    }
    return barred;
  }

  /// The same for the rows in another order.
  std::optional<std::vector<int>> reordered(const BinnedTable& table, const Target& target, const Rows& order,
                                            bool is_interleaved) const {
    const Target moved{target.type, "", at_rows(target.classes, order), target.class_names,
                       target.ranks.empty() ? target.ranks : at_rows(target.ranks, order)};
    if (!drifts(moved)) return std::nullopt;
    BinnedTable copy = table;
    for (BinnedColumn& column : copy.columns) {
      if (!column.codes.empty()) column.codes = at_rows(column.codes, order);
    }
    return as_given(copy, moved, is_interleaved);
  }

 private:
  static bool drifts(const Target& target) {
    return target_autocorrelation(target) >=
           std::max(loo::least_agreement, loo::related_z / std::sqrt(target.classes.size()));
  }

  const Comm& comm_;
  const std::vector<Variety>& varieties_;
  const std::vector<int>& fine_;
};

}  // namespace

std::optional<TimeSeries> find_series(const Comm& comm, const Problem& problem, const BinnedTable& table,
                                      const std::vector<Variety>& varieties, const std::vector<int>& fine) {
  const SeriesSearch search(comm, varieties, fine);
  const Target& target = problem.target;
  if (const std::size_t count = interleaved_series(target); count > 1) {
    Rows order;
    for (std::size_t first = 0; first < count; ++first) {
      for (std::size_t row = first; row < problem.rows(); row += count) order.push_back(row);
    }
    if (auto barred = search.reordered(table, target, order, true)) return TimeSeries{{}, std::move(*barred)};
  }
  if (auto barred = search.as_given(table, target)) return TimeSeries{{}, std::move(*barred)};
  std::vector<int> dates = table.all();
  std::erase_if(dates, [&](int a) {
    return problem.attributes.columns[a].quantity != Quantity::date || !varieties[a].is_fine;
  });
  for (const int a : std::span(dates).first(std::min(dates.size(), loo::most_time_columns))) {
    Rows order = rank_values(problem.attributes.columns[a].values).order;
    comm.broadcast(order, table.owners[a]);
    if (order.size() < problem.rows()) continue;
    if (auto barred = search.reordered(table, target, order, false))
      return TimeSeries{std::move(order), std::move(*barred)};
  }
  return std::nullopt;
}

}  // namespace roughcut
