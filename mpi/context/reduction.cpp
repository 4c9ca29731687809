#include "context/reduction.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "context/cxt.hpp"
#include "context/granule_engine.hpp"
#include "coordinator.hpp"
#include "error.hpp"
#include "method.hpp"

namespace roughcut::formal {
namespace {

Team reporting_team(Job& job) {
  Team team = team_of(job.world);
  team.progress = [&job](double share_done) { job.console.progress(share_done); };
  team.journal = job.checkpoint.get();
  job.console.begin("finding the granules");
  return team;
}

Subset as_subset(const std::vector<int>& attributes) {
  Subset subset;
  for (const int attribute : attributes) subset.push_back({attribute});
  return subset;
}

/// Searches from the start unless there is a subset to start from.
Reduction run_search(Job& job, State& state, GranuleEngine& engine, std::optional<std::size_t> count,
                     const std::optional<Subset>& start) {
  const SearchSettings settings{.required = as_subset(state.required),
                                .count = count,
                                .announce = [&job](const std::string& task) { job.console.begin(task); }};
  Reduction reduction{{}, !start, engine.distinct_objects()};
  coordinate(job, engine, [&](Scorer& scorer) {
    Selection& selection = reduction.reduct.selection;
    if (start) {
      selection = repair_reduct(scorer, settings, *start);
    } else {
      reduction.reduct = find_reduct(scorer, settings);
    }
    state.selected.clear();
    for (const Member& member : selection.chosen) state.selected.push_back(member.attribute);
    const auto conflicts_under = [&](const std::vector<int>& attributes) {
      return scorer.score({as_subset(attributes), {Subset{}}}).front().conflicts;
    };
    state.is_sufficient = !count || conflicts_under(state.selected) ==
                                        conflicts_under(first_places<int>(state.table.attributes.size()));
  });
  state.conflicts = engine.conflict_counts();
  job.end_phase("reduce");
  return reduction;
}

}  // namespace

Team team_of(const World& world) {
  return {world.rank(), world.size(), [&world](std::span<std::int64_t> values) { world.sum(values); }};
}

Reduction reduce(Job& job, State& state, std::optional<std::size_t> count) {
  GranuleEngine engine(DistinctObjects(state.table.context), reporting_team(job));
  return run_search(job, state, engine, count, std::nullopt);
}

Reduction reduce_after(const Change& change, Job& job, State& state) {
  const Context& context = state.table.context;
  const Team team = reporting_team(job);
  DistinctObjects objects(context);
  const Carrier carrier{change, state.conflicts, context, objects, team};
  const Conflicts under_all = carrier.under_all();
  const Conflicts under_start = state.is_sufficient ? carrier.under_rest_of(state.selected)
                                                    : Conflicts{places_after(change, state.selected), {}};
  GranuleEngine engine(std::move(objects), team, under_all, under_start);
  return run_search(job, state, engine, std::nullopt, as_subset(under_start.attributes));
}

void describe_reduction(const Reduction& reduction, const ScaledTable& table, Json& document) {
  const Reduct& reduct = reduction.reduct;
  const std::vector<std::string> names = table.attribute_names();
  describe_selection(reduct.selection, names, document);
  document["kind"] = "context";
  document["measure"] = table.target ? "conflicts" : "entropy";
  document["three_way"] = table.context.three_way;
  document["candidates"] = names.size();
  document["distinct_objects"] = reduction.distinct_objects;

  std::vector<std::string> columns;
  std::vector<bool> is_listed(table.scales.size());
  for (const Member& member : reduct.selection.chosen) {
    const std::size_t scale = table.attributes[member.attribute].scale;
    if (!is_listed[scale]) columns.push_back(table.scales[scale].column);
    is_listed[scale] = true;
  }
  document["selected_columns"] = columns;
  if (!reduction.is_fresh) return;

  document["core"] = Json::array();
  for (const int attribute : reduct.core) document["core"].push_back(names[attribute]);
  Json significance = Json::array();
  for (std::size_t i = 0; i < names.size(); ++i) {
    significance.push_back({{"attribute", names[i]},
                            {"inner", reduct.inner_significance[i]},
                            {"outer", reduct.outer_significance[i]}});
  }
  document["significance"] = std::move(significance);
}

std::vector<OptionSpec> cxt_options() {
  return {with_role(Role::output, {"write-context", "FILE.cxt", "write the scaled context"}),
          with_role(Role::output,
                    {"write-reduced", "FILE.cxt", "write the context with just the selected attributes"})};
}

CxtOutputs::CxtOutputs(const Job& job)
    : whole_(job.claim_output("write-context")), reduced_(job.claim_output("write-reduced")) {}

void CxtOutputs::write(Job& job, const State& state) {
  if (job.rehearsal != nullptr) return;
  // Stopping between two results would leave one in the way of the next run.
  if (job.options.has("write-context") || job.options.has("write-reduced")) job.checkpoint->finish();
  job.world.on_coordinator([&] {
    std::vector<int> selected = state.selected;
    std::sort(selected.begin(), selected.end());
    std::optional<TextWriter> whole;
    std::optional<TextWriter> reduced;
    if (whole_)
      write_cxt(whole.emplace(*whole_), state.table, first_places<int>(state.table.attributes.size()));
    if (reduced_) write_cxt(reduced.emplace(*reduced_), state.table, selected);
    if (whole) whole->commit();
    if (reduced) reduced->commit();
  });
}

}  // namespace roughcut::formal
