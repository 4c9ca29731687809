#include "evaluate/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "dry_run.hpp"
#include "error.hpp"
#include "method.hpp"
#include "options/common.hpp"
#include "options/discrete.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

using Words = std::vector<std::string>;

/// The places among `known` of an option's items, each once.
std::vector<std::size_t> chosen_from(const Options& options, const std::string& option, const Words& known) {
  std::vector<std::size_t> places;
  for (const std::string& item : options.list(option)) {
    const std::size_t place = std::find(known.begin(), known.end(), item) - known.begin();
    if (place == known.size())
      throw Error(ExitCode::usage, "--{} takes any of {}, not '{}'", option, fmt::join(known, ", "), item);
    if (std::count(places.begin(), places.end(), place) == 0) places.push_back(place);
  }
  return places;
}

/// Less those that write files, which every fold would write again, and those of terms, which no model reads.
std::vector<OptionGroup> method_groups(const Words& methods) {
  std::vector<OptionGroup> groups = option_groups_of(methods);
  for (OptionGroup& group : groups)
    std::erase_if(group.options, [](const OptionSpec& spec) {
      return spec.role == Role::output || spec.name == "text" || spec.name == "min-documents";
    });
  std::erase_if(groups, [](const OptionGroup& group) { return group.options.empty(); });
  return groups;
}

void refuse_idle_options(const Options& options, const Words& methods) {
  std::set<std::string> used{"discretize"};
  for (const OptionGroup& group : method_groups(methods)) {
    for (const OptionSpec& spec : group.options) used.insert(spec.name);
  }
  for (const OptionGroup& group : method_groups(method_names())) {
    for (const OptionSpec& spec : group.options) {
      if (options.given(spec.name) && !used.contains(spec.name))
        throw Error(ExitCode::usage, "--{} applies to none of --methods", spec.name);
    }
  }
  for (const auto& [a, b] : {std::pair{"test", "split-by"},
                             {"test", "folds"},
                             {"test", "repeats"},
                             {"split-by", "folds"},
                             {"split-by", "repeats"},
                             {"count", "same-count"}}) {
    if (options.given(a) && options.given(b))
      throw Error(ExitCode::usage, "--{} and --{} cannot be combined", a, b);
  }
  for (const auto& [option, needed] : {std::pair{"split-at", "split-by"}, {"noise-in", "noise"}}) {
    if (options.given(option) && !options.given(needed))
      throw Error(ExitCode::usage, "--{} needs --{}", option, needed);
  }
}

}  // namespace

OptionGroup steering_options() {
  return {"Steering the methods",
          {{"count", "N", "each method selects exactly this many"},
           {"require", "COLS", "each method starts from these columns", "", true}}};
}

std::vector<OptionGroup> evaluate_options() {
  OptionGroup output = output_options("RESULT.h5", "store the result as HDF5");
  output.options.push_back(
      with_role(Role::output, {"predictions", "FILE", "write every test row's predictions as CSV"}));
  std::vector<OptionGroup> groups{
      {"Comparing",
       {{"methods", "LIST", "methods of select to compare with all attributes, or just 'all'", "loo"},
        {"models", "LIST", fmt::format("any of {}", fmt::join(model_names, ", ")), "forest,logistic"},
        {"same-count", "", "in each fold, later methods select as many as the first did"},
        {"hide-target", "", "no method sees the target; the models still do"},
        {"trees", "N", "trees in a forest", "100"},
        {"positive", "CLASS", "of two classes, the one to find; by default the rarer"},
        {"noise", "SHARES", "corrupt each of these shares of the training data in turn", "0"},
        {"noise-in", "labels|values", "what --noise corrupts", "labels"}}},
      {"Splitting",
       {{"folds", "K", "stratified folds, each group of rows whole in one", "5"},
        {"repeats", "N", "cross-validate this many times, with other folds", "1"},
        {"split-by", "COL", "train on the earlier rows by this date or number, and test on the later"},
        {"split-at", "VALUE", "where the test rows start; by default they are the last fifth"},
        with_role(Role::input, {"test", "FILE", "train on DATA, and test on this table"})}},
      steering_options(),
      output,
      long_job_options(),
      dry_run_options(),
      preparing_options()};
  for (OptionGroup& group : method_groups(method_names())) groups.push_back(std::move(group));
  groups.push_back(reading_options());
  return groups;
}

Setup setup_of(Options& options) {
  if (!names_target(options)) throw Error(ExitCode::usage, "evaluate needs --target COL");
  Setup setup{.methods = {},
              .models = {},
              .noise = options.numbers("noise", 0, 1),
              .model_settings = {static_cast<int>(options.whole("trees", 1, 100'000)),
                                 discretizing_of(options), seed_of(options)}};
  Words known = method_names();
  known.insert(known.begin(), all_attributes);
  for (const std::size_t place : chosen_from(options, "methods", known)) {
    if (place > 0) setup.methods.push_back(known[place]);
  }
  refuse_idle_options(options, setup.methods);
  setup.methods.insert(setup.methods.begin(), all_attributes);
  for (const std::size_t place : chosen_from(options, "models", {model_names.begin(), model_names.end()}))
    setup.models.push_back(static_cast<Model>(place));
  std::sort(setup.noise.begin(), setup.noise.end());
  setup.noise.erase(std::unique(setup.noise.begin(), setup.noise.end()), setup.noise.end());
  return setup;
}

Options inner_options(const Options& options, std::vector<OptionGroup> groups, const Words& withheld,
                      Words words) {
  groups.push_back(general_options());
  std::set<std::string> done(withheld.begin(), withheld.end());
  done.insert("config");
  for (const OptionGroup& group : groups) {
    for (const OptionSpec& spec : group.options) {
      if (!options.given(spec.name) || !done.insert(spec.name).second) continue;
      for (const std::string& value : options.all(spec.name)) {
        if (spec.value.empty()) {
          if (options.flag(spec.name)) words.push_back("--" + spec.name);
        } else if (value.empty()) {
          words.insert(words.end(), {"--" + spec.name, ""});
        } else {
          words.push_back(fmt::format("--{}={}", spec.name, value));
        }
      }
    }
  }
  return {groups, words};
}

}  // namespace roughcut
