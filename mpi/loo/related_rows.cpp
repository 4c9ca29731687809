#include "loo/related_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "disjoint_sets.hpp"
#include "fuzzy/repeated_rows.hpp"
#include "loo/interpolated.hpp"
#include "search/score_tests.hpp"
#include "table/entities.hpp"
#include "table/ranking.hpp"
#include "table/series.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

using Groups = std::vector<std::int32_t>;

std::size_t count_of(const Groups& groups) {
  return 1 + *std::max_element(groups.begin(), groups.end());
}

/// "A, B, C, D and 3 more".
template <class Places>
std::string some_names(const Problem& problem, const Places& places) {
  std::vector<std::string> names;
  for (const auto place : std::span(places).first(std::min<std::size_t>(places.size(), 4)))
    names.push_back(problem.attributes.columns[place].name);
  return fmt::format(
      "{}{}", fmt::join(names, ", "),
      places.size() > names.size() ? fmt::format(" and {} more", places.size() - names.size()) : "");
}

/// Joins the groups that share a group of `more`, and returns how many fewer there are.
std::size_t merge(Groups& groups, const Groups& more) {
  DisjointSets sets(groups.size());
  std::vector<std::int32_t> met(groups.size(), -1);
  std::size_t joined = 0;
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (met[more[row]] < 0) met[more[row]] = groups[row];
    const std::uint32_t a = sets.find(groups[row]);
    if (const std::uint32_t b = sets.find(met[more[row]]); a != b) {
      sets.join(a, b);
      ++joined;
    }
  }
  std::vector<double> roots;
  roots.reserve(groups.size());
  for (const std::int32_t group : groups) roots.push_back(sets.find(group));
  groups = code_values(roots);
  return joined;
}

/// Sets of like rows are the table's real clusters if they are few, or if each is a class of its own.
bool are_clusters(const Groups& groups, const Target& target) {
  const std::vector<char> vouched = has_classmates(target, groups);
  return count_of(groups) < loo::fewest_groups ||
         2 * std::count(vouched.begin(), vouched.end(), 1) < std::ssize(groups);
}

/// Large sets of rows are the values of an ordinary category, unless nearly each has just one target.
bool are_categories(const Groups& sets, const Target& target) {
  if (static_cast<double>(sets.size()) <= loo::most_entity_rows * static_cast<double>(count_of(sets)))
    return false;
  const std::vector<double> answers = target.type == TargetType::continuous
                                          ? target.values
                                          : std::vector<double>(target.classes.begin(), target.classes.end());
  std::vector<double> last(count_of(sets), missing_cell);
  double changes = 0;
  for (std::size_t row = 0; row < sets.size(); ++row)
    changes += std::exchange(last[sets[row]], answers[row]) != answers[row] ? 1 : 0;
  return changes > 2 * static_cast<double>(last.size());
}

std::size_t group_near_copies(const World& world, RowProbe& probe, Problem& problem) {
  const auto widest = static_cast<int>(255 * loo::copy_reach * static_cast<double>(probe.fine.size()));
  std::optional<int> radius = copy_radius(probe.nearest, widest, loo::common_share);
  // More copies than a list holds show among fewer rows.
  for (std::size_t rows = problem.rows() / 8; !radius && rows >= 4 * loo::listed_neighbours; rows /= 8) {
    probe.probe(world, rows);
    radius = copy_radius(probe.nearest, widest, loo::entity_share);
  }
  if (!radius || are_crowded(probe.sketches, probe.probes, probe.nearest, *radius)) return 0;
  const Groups copies = code_values(join_near_copies(probe.sketches, *radius));
  return are_clusters(copies, problem.target) ? 0 : merge(problem.groups, copies);
}

bool group_entities(const World& world, const BinnedTable& table, const RowProbe& probe, Problem& problem) {
  const std::size_t rows = problem.rows();
  const std::vector<std::uint32_t> sample = spread_rows(
      rows, std::min(rows, static_cast<std::size_t>(loo::entity_sample_factor * std::sqrt(rows))));
  // A column that nearly always has one value tells nothing of who a row is.
  std::vector<int> varied = table.all();
  std::erase_if(varied, [&](int a) { return probe.surprises[a] < 0.5; });
  std::stable_sort(varied.begin(), varied.end(),
                   [&](int a, int b) { return probe.surprises[a] > probe.surprises[b]; });
  varied.resize(std::min(varied.size(), loo::most_entity_columns));
  const std::vector<SampledColumn> columns = from_owners(world, table.owners, varied, [&](int a) {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(sample.size());
    for (const std::uint32_t row : sample)
      hashes.push_back(hash_of_cell(problem.attributes.columns[a].values[row]));
    const std::vector<std::uint32_t> firsts = first_equals(hashes);
    const std::vector<std::uint8_t> place_of = grid_places(table.columns[a]);
    SampledColumn column(sample.size());
    for (std::size_t i = 0; i < sample.size(); ++i)
      column[i] = {firsts[i], place_of[table.columns[a].codes[sample[i]]]};
    return column;
  });
  const bool ordered = problem.target.type == TargetType::continuous;
  std::vector<double> target;
  target.reserve(sample.size());
  for (const std::uint32_t row : sample)
    target.push_back(ordered ? problem.target.ranks[row] : problem.target.classes[row]);
  std::vector<std::size_t> fixed = find_fixed_columns(columns, target, ordered);
  if (fixed.empty()) return false;

  for (std::size_t& place : fixed) place = varied[place];
  std::sort(fixed.begin(), fixed.end());
  const Groups entities = group_equal_rows(world, problem.attributes, fixed);
  if (are_clusters(entities, problem.target)) return false;
  if (are_categories(entities, problem.target)) return false;
  Groups merged = problem.groups;
  if (static_cast<double>(merge(merged, entities)) < loo::entity_share * static_cast<double>(rows))
    return false;
  problem.groups = std::move(merged);
  problem.notes.push_back(fmt::format(
      "The rows fall into {} that agree on {}, like the months of one customer. Rows of one set are not "
      "used to predict each other; --group COL names other sets, and --independent-rows none.",
      counted(count_of(problem.groups), "set"), some_names(problem, fixed)));
  return true;
}

bool bar_drifting(const World& world, const RowProbe& probe, Problem& problem, RelatedRows& related) {
  const BinnedTable& table = related.binned;
  const std::size_t rows = problem.rows();
  const double of_target = target_autocorrelation(problem.target);
  if (of_target < std::max(loo::least_agreement, loo::related_z / std::sqrt(rows))) return false;
  // A table that is merely sorted by a column that matters is no series.
  const std::vector<double> within = from_owners(world, table.owners, table.all(), [&](int a) {
    return target_autocorrelation_within(table.columns[a], problem.target);
  });
  if (std::any_of(within.begin(), within.end(), [](double rest) { return rest < loo::least_agreement; }))
    return false;
  const std::vector<double> of_columns = from_owners(world, table.owners, table.all(), [&](int a) {
    return autocorrelation(table.columns[a], problem.target);
  });
  const auto above = [&](const std::vector<int>& attributes, double least) -> std::size_t {
    return std::count_if(attributes.begin(), attributes.end(), [&](int a) { return of_columns[a] >= least; });
  };
  // Columns of two or three values also run on in a table that lists every combination.
  std::vector<int> varied = table.all();
  std::erase_if(varied, [&](int a) { return probe.surprises[a] < loo::drifting_surprise; });
  // Many files are loosely in order of time or place, so the target or the columns must show more.
  const bool is_series = (of_target >= loo::drift && above(varied, loo::drift) > 0) ||
                         2 * above(probe.fine, loo::drift) > probe.fine.size() ||
                         above(probe.fine, loo::strong_drift) > 1;
  if (!is_series) return false;
  std::vector<int> doubted = table.all();
  std::erase_if(doubted, [&](int a) { return of_columns[a] < loo::least_agreement; });
  const std::vector<double> p_values = from_owners(
      world, table.owners, doubted, [&](int a) { return test_changes(table.columns[a], problem.target); });
  const double limit = relevance_limit(p_values);
  for (std::size_t i = 0; i < doubted.size(); ++i) {
    if (p_values[i] >= limit) related.barred.push_back(doubted[i]);
  }
  problem.notes.emplace_back(
      "Each row resembles the one before, as in a time series, where any two columns that drift seem "
      "related.");
  if (related.barred.empty()) return true;
  problem.notes.back() += fmt::format(
      " The default method passes over those whose changes do not go with the target's: {}. If the order "
      "means nothing, give --independent-rows.",
      some_names(problem, related.barred));
  return true;
}

}  // namespace

RelatedRows group_related_rows(const World& world, Problem& problem) {
  RelatedRows related{BinnedTable(problem.attributes)};
  if (!problem.groups.empty()) return related;
  std::optional<RowProbe> probe;
  if (problem.rows() >= 2 * loo::fewest_groups) probe.emplace(world, related.binned, problem.rows());
  if (probe && drop_interpolated_rows(world, *probe, problem)) {
    related.binned = BinnedTable(problem.attributes);
    probe.emplace(world, related.binned, problem.rows());
  }
  problem.groups = group_repeated_rows(world, problem.attributes);
  const std::size_t exact = problem.rows() - count_of(problem.groups);
  const std::size_t near = probe && !probe->sketches.empty() ? group_near_copies(world, *probe, problem) : 0;
  if (exact + near > 0) problem.notes.push_back(note_on_copies(exact + near, near > 0));
  if (probe && !group_entities(world, related.binned, *probe, problem))
    related.is_series = bar_drifting(world, *probe, problem, related);
  return related;
}

}  // namespace roughcut
