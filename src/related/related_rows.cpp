#include "related/related_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "disjoint_sets.hpp"
#include "error.hpp"
#include "related/interpolated.hpp"
#include "related/repeated_rows.hpp"
#include "related/row_sets.hpp"
#include "table/ranking.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

using Groups = std::vector<std::int32_t>;

/// "A, B, C, D and 3 more".
std::string some_names(const Problem& problem, const std::vector<int>& places) {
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
    joined += sets.unite(groups[row], met[more[row]]) ? 1 : 0;
  }
  std::vector<double> roots;
  roots.reserve(groups.size());
  for (const std::int32_t group : groups) roots.push_back(sets.find(group));
  groups = code_values(roots);
  return joined;
}

/// Sets of like rows are the table's real clusters if each is a class of its own, or if they are few. With
/// several to a class, that is in doubt.
bool are_clusters(const Groups& sets, const Target& target, InDoubt in_doubt) {
  const std::vector<char> has_others = has_classmates(target, sets);
  if (2 * std::count(has_others.begin(), has_others.end(), 1) < std::ssize(sets)) return true;
  const std::size_t count = count_codes(sets);
  if (count >= loo::fewest_groups) return false;
  const std::size_t classes = target.type == TargetType::classes ? target.class_names.size() : 2;
  if (count < loo::doubted_sets_a_class * classes || target_agreement(target, sets) < loo::close_agreement)
    return true;
  if (in_doubt == InDoubt::group) return false;
  throw Error(ExitCode::bad_data,
              "the rows fall into just {} sets of like rows, each with its own '{}', and any column can tell "
              "so few apart. If they are subjects that were measured again and again, name them with --group "
              "COL; if they are periods, evaluate with --split-by COL; if new rows will come from the same "
              "sets, give --independent-rows",
              count, target.name);
}

/// Large sets of rows are the values of an ordinary category, unless nearly each has just one target.
bool are_categories(const Groups& sets, const Target& target) {
  if (static_cast<double>(sets.size()) <= loo::most_entity_rows * static_cast<double>(count_codes(sets)))
    return false;
  const std::vector<double> answers = target.type == TargetType::continuous
                                          ? target.values
                                          : std::vector<double>(target.classes.begin(), target.classes.end());
  std::vector<double> last(count_codes(sets), missing_cell);
  double changes = 0;
  for (std::size_t row = 0; row < sets.size(); ++row)
    changes += std::exchange(last[sets[row]], answers[row]) != answers[row] ? 1 : 0;
  return changes > 2 * static_cast<double>(last.size());
}

/// Joins the problem's groups by sets that are alike on some of the attributes, if they are entities.
bool group_entities(const std::optional<RowSets>& sets, InDoubt in_doubt, Problem& problem) {
  if (!sets || are_categories(sets->of_row, problem.target)) return false;
  Groups merged = problem.groups;
  if (static_cast<double>(merge(merged, sets->of_row)) <
          loo::entity_share * static_cast<double>(problem.rows()) ||
      are_clusters(sets->of_row, problem.target, in_doubt))
    return false;
  problem.groups = std::move(merged);
  problem.notes.push_back(fmt::format(
      "The rows fall into {} that agree on {}, like the months of one customer. Rows of one set are not "
      "used to predict each other; --group COL names other sets, and --independent-rows none.",
      counted(count_codes(problem.groups), "set"), some_names(problem, sets->attributes)));
  return true;
}

void note_series(const TimeSeries& series, Problem& problem) {
  problem.notes.emplace_back(
      "Each row resembles the one before, as in a time series, where any two columns that drift seem "
      "related.");
  if (series.barred.empty()) return;
  problem.notes.back() += fmt::format(
      " The default method passes over those whose changes do not go with the target's: {}. If the order "
      "means nothing, give --independent-rows.",
      some_names(problem, series.barred));
}

}  // namespace

RelatedRows group_related_rows(const Comm& comm, Problem& problem, InDoubt in_doubt) {
  RelatedRows related{BinnedTable(problem.attributes)};
  const BinnedTable& table = related.binned;
  if (!problem.groups.empty()) return related;
  std::vector<Variety> varieties;
  std::optional<RowProbe> probe;
  const auto probe_rows = [&] {
    varieties = varieties_of(comm, table);
    probe.emplace(comm, problem.attributes, table, varieties, table.all());
  };
  if (problem.rows() >= 2 * loo::fewest_groups) probe_rows();
  if (probe && drop_interpolated_rows(comm, *probe, varieties, problem)) {
    related.binned = BinnedTable(problem.attributes);
    probe_rows();
  }
  problem.groups = group_repeated_rows(comm, problem.attributes);
  const std::size_t exact = problem.rows() - count_codes(problem.groups);
  const std::optional<RowSets> copies = probe ? find_near_copies(comm, *probe) : std::nullopt;
  const std::size_t near = copies && !are_clusters(copies->of_row, problem.target, in_doubt)
                               ? merge(problem.groups, copies->of_row)
                               : 0;
  if (exact + near > 0) problem.notes.push_back(note_on_copies(exact + near, near > 0));
  if (!probe || group_entities(find_entities(comm, problem, table, varieties), in_doubt, problem))
    return related;
  related.series = find_series(comm, problem, table, varieties, probe->fine);
  if (related.series) {
    note_series(*related.series, problem);
  } else {
    group_entities(find_partial_copies(comm, problem, table, varieties, *probe), in_doubt, problem);
  }
  return related;
}

}  // namespace roughcut
