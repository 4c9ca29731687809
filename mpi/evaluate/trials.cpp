#include "evaluate/trials.hpp"

#include <omp.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <set>

#include "error.hpp"
#include "method.hpp"
#include "options/common.hpp"
#include "read/in_parallel.hpp"

namespace roughcut {
namespace {

using Words = std::vector<std::string>;

Options selecting_options(const Options& options, const Experiment& experiment, const std::string& method,
                          std::optional<std::size_t> count) {
  const std::string& target = experiment.problem.target.name;
  std::vector<OptionGroup> groups{{"", {method_option()}}, steering_options(), preparing_options()};
  Words words;
  if (method != all_attributes) {
    for (OptionGroup& group : option_groups_of({method})) groups.push_back(std::move(group));
    words.push_back("--method=" + method);
  }
  if (options.flag("hide-target")) {
    words.push_back("--ignore=" + target);
  } else {
    words.push_back("--target=" + target);
    words.emplace_back(experiment.classes > 0 ? "--target-type=class" : "--target-type=number");
  }
  if (options.has("split-by")) words.push_back("--ignore=" + options.text("split-by"));
  if (count) words.push_back(fmt::format("--count={}", *count));
  return inner_options(options, groups, {"target", "target-type"}, words);
}

/// Collective. The coordinator gets the names.
Words run_method(Job& job, const std::string& method) {
  if (method == all_attributes) return prepare(job, load_table(job, {})).attributes.names();
  Json document;
  apply_method(job.options).run(job, document);
  job.console.clear();
  return job.world.is_coordinator() ? document.at("selected").get<Words>() : Words();
}

/// A formal context's attribute, `column=value`, stands for its whole column.
std::vector<std::size_t> columns_behind(const Words& selected, const ColumnNames& columns) {
  std::set<std::size_t> places;
  for (std::string name : selected) {
    while (!columns.is_header(name) && name.find('=') != std::string::npos) name.resize(name.rfind('='));
    places.insert(columns.find(name, "a selected attribute"));
  }
  return {places.begin(), places.end()};
}

/// Collective.
Choice choose(Job& job, const Experiment& experiment, Choice choice, std::optional<std::size_t> count) {
  if (count == 0) return choice;
  const LoadedTable training = experiment.training_table(choice.round, job.world.rank());
  const double start = omp_get_wtime();
  Words selected;
  try {
    Job inner(job.world, "select", selecting_options(job.options, experiment, choice.method, count));
    inner.given_table = &training;
    selected = run_method(inner, choice.method);
  } catch (const Error& error) {
    throw Error(error.code(), "{}, on the training rows of split {}: {}", choice.method,
                choice.round.split + 1, error.what());
  }
  job.world.broadcast(selected);
  choice.columns = columns_behind(selected, ColumnNames(experiment.table.names()));
  choice.seconds = omp_get_wtime() - start;
  return choice;
}

Outcome try_model(Model model, const Setup& setup, const Experiment& experiment, const Choice& choice,
                  bool with_predictions) {
  const double start = omp_get_wtime();
  const Lesson lesson = experiment.lesson(choice.round, choice.columns);
  const Fit fit = fit_model(model, lesson, setup.model_settings);
  std::vector<double> truth;
  for (const std::uint32_t row : experiment.splits[choice.round.split].test)
    truth.push_back(experiment.answers[row]);
  Outcome outcome{judge(fit, lesson, truth, experiment.positive), omp_get_wtime() - start, {}, {}};
  for (std::size_t row = lesson.training_rows(); with_predictions && row < lesson.rows; ++row) {
    const std::size_t scored =
        lesson.classes > 2 ? static_cast<std::size_t>(fit.predictions[row]) : experiment.positive;
    outcome.predictions.push_back(fit.predictions[row]);
    outcome.scores.push_back(fit.scores[row * lesson.outputs() + scored]);
  }
  return outcome;
}

void move_to_coordinator(const World& world, int owner, Outcome& outcome) {
  struct Summary {
    Figures figures;
    double seconds;
  };
  if (owner == 0) return;
  if (world.rank() == owner) {
    world.send(std::vector{Summary{outcome.figures, outcome.seconds}}, 0);
    world.send(outcome.predictions, 0);
    world.send(outcome.scores, 0);
  } else if (world.is_coordinator()) {
    const Summary summary = world.receive<Summary>(owner).front();
    outcome = {summary.figures, summary.seconds, world.receive<double>(owner), world.receive<double>(owner)};
  }
}

}  // namespace

std::vector<Choice> choose_columns(Job& job, const Setup& setup, const Experiment& experiment) {
  const std::size_t splits = experiment.splits.size();
  const std::size_t total = setup.noise.size() * setup.methods.size() * splits;
  std::vector<Choice> choices;
  job.console.begin("selecting in each training set");
  for (const double noise : setup.noise) {
    const std::size_t first_method = choices.size() + splits;
    for (std::size_t method = 0; method < setup.methods.size(); ++method) {
      for (std::size_t split = 0; split < splits; ++split) {
        std::optional<std::size_t> count;
        if (method > 1 && job.options.flag("same-count"))
          count = choices[first_method + split].columns.size();
        choices.push_back(choose(job, experiment, {{split, noise}, setup.methods[method], {}}, count));
        job.console.progress(static_cast<double>(choices.size()) / static_cast<double>(total));
      }
    }
  }
  job.end_phase("select");
  return choices;
}

std::vector<Outcome> fit_models(Job& job, const Setup& setup, const Experiment& experiment,
                                const std::vector<Choice>& choices) {
  const World& world = job.world;
  // Neighbours cost about the same, so dealing them in turn evens out the work.
  std::vector<Outcome> outcomes(setup.models.size() * choices.size());
  const std::size_t own = (outcomes.size() + world.size() - 1 - world.rank()) / world.size();
  std::atomic<std::size_t> done = 0;
  job.console.begin("fitting models");
  world.together([&] {
    in_parallel(own, true, [&](std::size_t turn) {
      const std::size_t task = turn * world.size() + world.rank();
      outcomes[task] = try_model(setup.models[task / choices.size()], setup, experiment,
                                 choices[task % choices.size()], job.options.has("predictions"));
      const double share = static_cast<double>(++done) / static_cast<double>(own);
      if (omp_get_thread_num() == 0) job.console.progress(share);
    });
  });
  for (std::size_t task = 0; task < outcomes.size(); ++task)
    move_to_coordinator(world, static_cast<int>(task % world.size()), outcomes[task]);
  job.end_phase("fit");
  return outcomes;
}

}  // namespace roughcut
