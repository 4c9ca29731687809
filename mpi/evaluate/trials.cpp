#include "evaluate/trials.hpp"

#include <omp.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <future>
#include <set>

#include "checkpoint.hpp"
#include "error.hpp"
#include "method.hpp"
#include "options/common.hpp"
#include "read/in_parallel.hpp"
#include "rehearsal.hpp"

namespace roughcut {

static auto fields_of(Figures& figures) {
  auto& [accuracy, train_accuracy, balanced_accuracy, f1, auc, pr_auc, lift, nmi, rmse, train_rmse, r2, rules,
         rule_length, coverage, roc] = figures;
  return std::tie(accuracy, train_accuracy, balanced_accuracy, f1, auc, pr_auc, lift, nmi, rmse, train_rmse,
                  r2, rules, rule_length, coverage, roc);
}

static auto fields_of(Outcome& outcome) {
  auto& [figures, seconds, predictions, scores] = outcome;
  return std::tie(figures, seconds, predictions, scores);
}

namespace {

constexpr auto between_safe_points = std::chrono::milliseconds(100);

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

Digest digest_of(const Experiment& experiment, const Round& round) {
  return Digest().with(round.split, round.noise, experiment.splits[round.split].test);
}

/// Collective.
Choice choose(Job& job, const Experiment& experiment, Choice choice, std::optional<std::size_t> count) {
  if (count == 0) return choice;
  Checkpoint& checkpoint = *job.checkpoint;
  const std::string key =
      Checkpoint::key("choice", digest_of(experiment, choice.round).with(choice.method, count.value_or(0)));
  if (const auto record = checkpoint.share(key)) {
    unpack(*record, choice.columns, choice.seconds);
    return choice;
  }
  checkpoint.scope = key + '/';
  const LoadedTable training = experiment.training_table(choice.round, job.world.rank());
  const double start = omp_get_wtime();
  Words selected;
  try {
    Job inner(job.world, "select", selecting_options(job.options, experiment, choice.method, count));
    inner.given_table = &training;
    inner.checkpoint = job.checkpoint;
    inner.rehearsal = job.rehearsal;
    selected = run_method(inner, choice.method);
  } catch (const Error& error) {
    if (error.code() == ExitCode::unfinished || error.code() == ExitCode::cannot_write) throw;
    throw Error(error.code(), "{}, on the training rows of split {}: {}", choice.method,
                choice.round.split + 1, error.what());
  }
  job.world.broadcast(selected);
  choice.columns = columns_behind(selected, ColumnNames(experiment.table.names()));
  choice.seconds = omp_get_wtime() - start;
  // The choice takes the place of the steps that led to it.
  checkpoint.scope.clear();
  checkpoint.keep(key, pack(choice.columns, choice.seconds));
  checkpoint.forget(key + '/');
  checkpoint.safe_point();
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

/// Fits this rank's share of the models on other threads, which leaves the caller's free to talk.
class Fitter {
 public:
  using Finished = std::vector<std::pair<std::size_t, Outcome>>;

  Fitter(std::vector<std::size_t> tasks, const std::function<Outcome(std::size_t)>& fit)
      : tasks_(std::move(tasks)),
        work_(std::async(std::launch::async, [this, fit, threads = omp_get_max_threads()] {
          omp_set_num_threads(threads);
          in_parallel(tasks_.size(), true, [&](std::size_t turn) {
            Outcome outcome = fit(tasks_[turn]);
            const std::lock_guard lock(mutex_);
            finished_.emplace_back(tasks_[turn], std::move(outcome));
          });
        })) {}

  /// Waits a moment, and returns the fits finished since the last call. Throws what a fit threw.
  Finished collect() {
    if (work_.valid() && work_.wait_for(between_safe_points) == std::future_status::ready) work_.get();
    const std::lock_guard lock(mutex_);
    return std::exchange(finished_, {});
  }

 private:
  std::vector<std::size_t> tasks_;
  std::mutex mutex_;
  Finished finished_;
  std::future<void> work_;
};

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
  Checkpoint& checkpoint = *job.checkpoint;
  const bool with_predictions = job.options.has("predictions");
  const auto model_of = [&](std::size_t task) { return setup.models[task / choices.size()]; };
  const auto key_of = [&](std::size_t task) {
    const Choice& choice = choices[task % choices.size()];
    const std::string model(model_names.at(static_cast<std::size_t>(model_of(task))));
    return Checkpoint::key(
        "fit", digest_of(experiment, choice.round)
                   .with(choice.method, choice.columns, model, with_predictions, pack(Outcome()).size()));
  };
  std::vector<Outcome> outcomes(setup.models.size() * choices.size());
  if (job.rehearsal != nullptr) {
    job.rehearsal->most_cores["fit"] = outcomes.size();
    job.rehearsal->every_rank_holds_all = true;
  }
  std::vector<std::size_t> open;
  for (std::size_t task = 0; world.is_coordinator() && task < outcomes.size(); ++task) {
    if (const auto record = checkpoint.find(key_of(task))) {
      unpack(*record, outcomes[task]);
    } else {
      open.push_back(task);
    }
  }
  world.broadcast(open);
  // Neighbours cost about the same, so dealing them in turn evens out the work.
  std::vector<std::size_t> own;
  for (std::size_t turn = world.rank(); turn < open.size(); turn += world.size()) own.push_back(open[turn]);

  job.console.begin("fitting models");
  Fitter fitter(own, [&](std::size_t task) {
    return try_model(model_of(task), setup, experiment, choices[task % choices.size()], with_predictions);
  });
  try {
    for (std::size_t done = 0; done < open.size(); done = world.broadcast_value(done)) {
      std::vector<Record> outgoing(world.size());
      world.together([&] { outgoing.front() = pack(fitter.collect()); });
      for (const Record& incoming : world.exchange(outgoing)) {
        Fitter::Finished finished;
        if (world.is_coordinator()) unpack(incoming, finished);
        for (auto& [task, outcome] : finished) {
          checkpoint.keep(key_of(task), pack(outcome));
          outcomes[task] = std::move(outcome);
          ++done;
        }
      }
      job.console.progress(static_cast<double>(done) / static_cast<double>(open.size()));
      checkpoint.safe_point();
    }
  } catch (const Error& error) {
    // A fit cannot be interrupted, and may take hours.
    checkpoint.leave(error);
  }
  job.end_phase("fit");
  return outcomes;
}

}  // namespace roughcut
