#include "method.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <set>

#include "checkpoint.hpp"
#include "error.hpp"
#include "options/common.hpp"
#include "sparse_problem.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

Json or_null(std::optional<double> value) {
  return value ? Json(*value) : Json();
}

}  // namespace

std::vector<std::pair<std::string, std::string>> parse_defaults(const std::string& line) {
  std::vector<std::pair<std::string, std::string>> defaults;
  for (const std::string& setting : split(line, ' ')) {
    if (const auto sides = split(setting, '='); sides.size() == 2) defaults.emplace_back(sides[0], sides[1]);
  }
  return defaults;
}

std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const auto& [name, method] : Registered<Method>::all()) names.push_back(name);
  return names;
}

std::vector<OptionGroup> option_groups_of(const std::vector<std::string>& methods) {
  std::vector<OptionGroup> groups;
  std::set<std::string> titles;
  for (const std::string& name : methods) {
    for (const OptionGroup& group : Registered<Method>::all().at(name).options) {
      if (titles.insert(group.title).second) groups.push_back(group);
    }
  }
  return groups;
}

OptionSpec method_option() {
  return {"method", fmt::to_string(fmt::join(method_names(), "|")),
          "a named set of defaults; any option overrides its part", "loo"};
}

const Method& apply_method(Options& options) {
  const Method& method = Registered<Method>::all().at(options.text("method"));
  for (const auto& [name, value] : method.defaults) options.set_default(name, value);
  if (!names_target(options)) {
    for (const auto& [name, value] : method.defaults_without_target) options.set_default(name, value);
  }
  return method;
}

std::optional<std::size_t> count_of(const Options& options) {
  return options.has("count") ? std::optional(options.whole("count", 1, 1'000'000'000)) : std::nullopt;
}

void check_count(std::optional<std::size_t> count, std::size_t required, std::size_t candidates,
                 std::string_view noun) {
  if (count && *count < required)
    throw Error(ExitCode::usage, "--count {} is less than the {} of --require", *count,
                counted(required, noun));
  if (count && *count > candidates)
    throw Error(ExitCode::usage, "--count {} is more than the {} left after cleaning", *count,
                counted(candidates, noun));
}

Problem prepare_for_search(Job& job, SearchSettings& settings, SparseColumns* sparse) {
  settings.count = count_of(job.options);
  LoadedTable loaded = load_table(job, job.options.arguments(), sparse);
  job.end_phase("read");
  job.checkpoint->tie_to_data(loaded.fingerprint);

  const Subset required =
      parse_members(ColumnNames(loaded.table.names()), job.options.all("require"), "--require");
  std::vector<std::size_t> wanted;
  for (const Member& member : required) {
    if (member.weight == 0) throw Error(ExitCode::usage, "--require takes weights from 1");
    wanted.push_back(member.attribute);
  }
  Problem problem = sparse != nullptr ? prepare(job, std::move(loaded), wanted, *sparse)
                                      : prepare(job, std::move(loaded), wanted);
  settings.required = as_attributes(problem, required, "--require");
  settings.announce = [&job](const std::string& task) { job.console.begin(task); };

  check_count(settings.count, required.size(), problem.attributes.columns.size(), "column");
  return problem;
}

void describe_subset(const Subset& subset, const std::vector<std::string>& names, const std::string& key,
                     Json& document) {
  Json listed = Json::array();
  Json weights = Json::array();
  for (const Member& member : subset) {
    listed.push_back(names[member.attribute]);
    weights.push_back(member.weight);
  }
  document[key] = std::move(listed);
  document["weights"] = std::move(weights);
}

void describe_selection(const Selection& selection, const std::vector<std::string>& names, Json& document) {
  constexpr std::array actions{"require", "add", "strengthen", "remove"};
  Json steps = Json::array();
  for (const Step& step : selection.steps) {
    steps.push_back({{"action", actions.at(static_cast<std::size_t>(step.action))},
                     {"attribute", names[step.attribute]},
                     {"weight", step.weight},
                     {"value", step.value},
                     {"gain", step.gain},
                     {"gain_error", or_null(step.gain_error)},
                     {"past_rule", step.past_rule},
                     {"note", step.note}});
    if (selection.value_error) steps.back()["value_error"] = or_null(step.value_error);
  }
  document["kind"] = "selection";
  describe_subset(selection.chosen, names, "selected", document);
  document["value"] = selection.value;
  document["estimated"] = selection.value_error.has_value();
  if (selection.value_error) document["value_error"] = *selection.value_error;
  document["empty_value"] = selection.empty_value;
  if (selection.full_value) document["full_value"] = *selection.full_value;
  document["steps"] = steps;
  document["stop"] = selection.stop;
  for (const Trial& trial : selection.trials) {
    document["trials"].push_back({{"attribute", names[trial.attribute]},
                                  {"single_score", trial.single_score},
                                  {"significance", or_null(trial.significance)},
                                  {"kept", trial.kept}});
  }
  if (selection.pairs_possible > 0) {
    document["pairs"] = {{"covered", selection.pairs_covered}, {"possible", selection.pairs_possible}};
  }
  for (const RunnerUp& one : selection.runners_up) {
    document["runners_up"].push_back({{"pick", names[one.pick]},
                                      {"pick_gain", one.pick_gain},
                                      {"runner_up", names[one.attribute]},
                                      {"gain", one.gain}});
  }
  for (const int attribute : selection.possible_leaks) document["possible_leaks"].push_back(names[attribute]);
}

}  // namespace roughcut
