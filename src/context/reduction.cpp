#include "context/reduction.hpp"

#include "context/granule_engine.hpp"
#include "methods/common.hpp"
#include "search/coordinator.hpp"

namespace roughcut::formal {
namespace {

Subset as_subset(const std::vector<int>& attributes) {
  Subset subset;
  for (const int attribute : attributes) subset.push_back({attribute});
  return subset;
}

/// Searches from the start unless there is a subset to start from.
Result run_search(const Run& run, State state, TableSummary summary, GranuleEngine& engine,
                  std::optional<std::size_t> count, const std::optional<Subset>& start) {
  const ScaledTable& table = state.table;
  const SearchSettings settings{.required = as_subset(state.required),
                                .count = count,
                                .announce = [&run](const std::string& task) { run.monitor.begin(task); }};
  Selection selection;
  std::optional<Reduct> fresh;
  coordinate(run, engine, [&](Scorer& scorer) {
    if (start) {
      selection = repair_reduct(scorer, settings, *start);
    } else {
      selection = std::exchange(fresh.emplace(find_reduct(scorer, settings)).selection, {});
    }
    state.selected.clear();
    for (const Member& member : selection.chosen) state.selected.push_back(member.attribute);
    const auto conflicts_under = [&](const std::vector<int>& attributes) {
      return scorer.score({as_subset(attributes), {Subset{}}}).front().conflicts;
    };
    state.is_sufficient =
        !count || conflicts_under(state.selected) == conflicts_under(first_places(table.attributes.size()));
  });
  run.comm.broadcast(state.selected);
  state.is_sufficient = run.comm.broadcast_value(state.is_sufficient);
  state.conflicts = engine.conflict_counts();
  run.monitor.end_phase("reduce");
  Result result = result_of(run.comm, std::move(summary), table.attribute_names(),
                            table.target ? "conflicts" : "entropy", std::move(selection), [&](int attribute) {
                              return table.scales[table.attributes[attribute].scale].column;
                            });
  result.details = ContextDetails{std::move(state), engine.distinct_objects(), std::move(fresh)};
  return result;
}

}  // namespace

Result reduce(const Run& run, State state, TableSummary table, std::optional<std::size_t> count) {
  run.monitor.begin("finding the granules");
  GranuleEngine engine(DistinctObjects(*run.comm.split_by_node(), state.table.context), run);
  return run_search(run, std::move(state), std::move(table), engine, count, std::nullopt);
}

Result reduce_after(const Change& change, const Run& run, State state, TableSummary table) {
  run.monitor.begin("finding the granules");
  const Context& context = state.table.context;
  DistinctObjects objects(*run.comm.split_by_node(), context);
  const ConflictUpdate conflicts{change, state.conflicts, context, objects, run.comm};
  const Conflicts under_all = conflicts.under_all();
  const Conflicts under_start = state.is_sufficient ? conflicts.under_rest_of(state.selected)
                                                    : Conflicts{places_after(change, state.selected), {}};
  GranuleEngine engine(std::move(objects), run, under_all, under_start);
  return run_search(run, std::move(state), std::move(table), engine, std::nullopt,
                    as_subset(under_start.attributes));
}

}  // namespace roughcut::formal
