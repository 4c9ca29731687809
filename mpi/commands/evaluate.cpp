#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "command.hpp"
#include "dry_run.hpp"
#include "error.hpp"
#include "evaluate/features.hpp"
#include "evaluate/trials.hpp"
#include "text/evaluation_text.hpp"
#include "write/csv.hpp"
#include "write/text_writer.hpp"

namespace roughcut {
namespace {

using Figure = std::pair<std::string, double Figures::*>;

CommandHelp help() {
  return {"compare selections by how well models do on them",
          "DATA --target COL [--methods M,N] [--models A,B] [-o RESULT.h5]",
          {"mpirun -n 4 roughcut evaluate churn.csv --target churn --methods loo,hu -o compared.h5",
           "roughcut evaluate loans.csv --target default --methods all --models id3,lem2 --noise 0,0.1,0.2"},
          evaluate_options()};
}

std::vector<Figure> figures_that_apply(const Setup& setup, std::size_t classes) {
  if (classes == 0)
    return {{"rmse", &Figures::rmse}, {"train_rmse", &Figures::train_rmse}, {"r2", &Figures::r2}};
  std::vector<Figure> figures{{"accuracy", &Figures::accuracy},
                              {"train_accuracy", &Figures::train_accuracy},
                              {"balanced_accuracy", &Figures::balanced_accuracy},
                              {"f1", &Figures::f1}};
  if (classes == 2) {
    figures.insert(figures.end(),
                   {{"auc", &Figures::auc}, {"pr_auc", &Figures::pr_auc}, {"lift", &Figures::lift}});
  }
  const std::vector<Model>& models = setup.models;
  if (std::count(models.begin(), models.end(), Model::kmeans) > 0) figures.emplace_back("nmi", &Figures::nmi);
  if (*std::max_element(models.begin(), models.end()) >= Model::id3) {
    figures.insert(figures.end(), {{"rules", &Figures::rules},
                                   {"rule_length", &Figures::rule_length},
                                   {"coverage", &Figures::coverage}});
  }
  return figures;
}

Json or_null(double value) {
  return std::isfinite(value) ? Json(value) : Json();
}

/// The mean and the sample deviation over the splits where the figure is defined.
void describe_figure(const Figure& figure, std::span<const Outcome> outcomes, Json& result) {
  std::vector<double> values;
  for (const Outcome& outcome : outcomes) values.push_back(outcome.figures.*figure.second);
  const Moments moments = moments_of(values);
  const auto known = static_cast<double>(values.size() - count_missing(values));
  result[figure.first] = or_null(moments.mean);
  result[figure.first + "_sd"] = or_null(moments.deviation * std::sqrt(known / (known - 1)));
}

std::vector<double> mean_roc(std::span<const Outcome> outcomes) {
  std::vector<double> mean;
  for (std::size_t point = 0; point < RocCurve().size(); ++point) {
    std::vector<double> rates;
    for (const Outcome& outcome : outcomes) {
      if (!is_missing(outcome.figures.auc)) rates.push_back(outcome.figures.roc.at(point));
    }
    if (!rates.empty()) mean.push_back(known_mean(rates));
  }
  return mean;
}

/// What a method did over the splits at one level of noise.
Json describe_choices(std::span<const Choice> choices) {
  std::vector<std::vector<std::size_t>> selections;
  std::vector<double> counts;
  double seconds = 0;
  for (const Choice& choice : choices) {
    selections.push_back(choice.columns);
    counts.push_back(static_cast<double>(choice.columns.size()));
    seconds += choice.seconds;
  }
  return {{"method", choices.front().method},
          {"model", ""},
          {"noise", choices.front().round.noise},
          {"attributes", known_mean(counts)},
          {"stability", or_null(stability(selections))},
          {"select_seconds", seconds}};
}

Json describe_results(const Setup& setup, const Experiment& experiment, std::span<const Choice> choices,
                      std::span<const Outcome> outcomes) {
  const std::size_t splits = experiment.splits.size();
  Json results = Json::array();
  for (std::size_t first = 0; first < outcomes.size(); first += splits) {
    const std::span<const Outcome> fits = outcomes.subspan(first, splits);
    Json result = describe_choices(choices.subspan(first % choices.size(), splits));
    result["model"] = model_names.at(static_cast<std::size_t>(setup.models[first / choices.size()]));
    double seconds = 0;
    for (const Outcome& fit : fits) seconds += fit.seconds;
    result["fit_seconds"] = seconds;
    for (const Figure& figure : figures_that_apply(setup, experiment.classes))
      describe_figure(figure, fits, result);
    if (experiment.classes == 2) result["roc"] = mean_roc(fits);
    results.push_back(std::move(result));
  }
  return results;
}

Json describe_selections(const Experiment& experiment, std::span<const Choice> choices) {
  Json selections = Json::array();
  for (const Choice& choice : choices) {
    if (choice.method == all_attributes) continue;
    std::vector<std::string> names;
    names.reserve(choice.columns.size());
    for (const std::size_t place : choice.columns) names.push_back(experiment.table.columns[place].name);
    selections.push_back({{"method", choice.method},
                          {"noise", choice.round.noise},
                          {"split", choice.round.split + 1},
                          {"selected", names}});
  }
  return selections;
}

void write_predictions(OutputFile& file, const Setup& setup, const Experiment& experiment,
                       std::span<const Choice> choices, std::span<const Outcome> outcomes) {
  const bool classes = experiment.classes > 0;
  const auto label = [&](double answer) {
    return classes ? experiment.problem.target.class_names[static_cast<std::size_t>(answer)]
                   : fmt::to_string(answer);
  };
  TextWriter writer(file);
  writer.write(csv_row({"row", "split", "method", "model", "noise", "actual", "prediction", "score"}));
  for (std::size_t task = 0; task < outcomes.size(); ++task) {
    const Choice& choice = choices[task % choices.size()];
    const std::string model(model_names.at(static_cast<std::size_t>(setup.models[task / choices.size()])));
    const std::vector<std::uint32_t>& rows = experiment.splits[choice.round.split].test;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      writer.write(csv_row({fmt::to_string(experiment.problem.source_rows[rows[i]] + 1),
                            fmt::to_string(choice.round.split + 1), choice.method, model,
                            fmt::to_string(choice.round.noise), label(experiment.answers[rows[i]]),
                            label(outcomes[task].predictions[i]),
                            classes ? fmt::to_string(outcomes[task].scores[i]) : ""}));
    }
  }
  writer.commit();
}

void drop_models_of_classes(Setup& setup, Problem& problem) {
  if (std::erase_if(setup.models, [](Model model) { return !suits_numbers(model); }) == 0) return;
  const std::string reason = fmt::format(
      "'{}' is continuous, which only tree, forest, logistic and network can predict; "
      "--target-type class takes its values as classes",
      problem.target.name);
  if (setup.models.empty()) throw Error(ExitCode::usage, "{}", reason);
  problem.notes.push_back(fmt::format("Some models were left out: {}.", reason));
}

void run(Job& job) {
  Setup setup = setup_of(job.options);
  const auto output = job.claim_output();
  const auto predictions = job.claim_output("predictions");
  std::optional<Experiment> prepared;
  std::vector<Choice> choices;
  std::vector<Outcome> outcomes;
  const bool has_run = run_or_estimate(job, [&] {
    prepared.emplace(job);
    if (prepared->classes == 0) drop_models_of_classes(setup, prepared->problem);
    choices = choose_columns(job, setup, *prepared);
    outcomes = fit_models(job, setup, *prepared, choices);
  });
  if (!has_run || !prepared) return;
  const Experiment& experiment = *prepared;
  job.world.on_coordinator([&] {
    Json document{
        {"kind", "evaluation"}, {"design", experiment.design}, {"splits", experiment.splits.size()}};
    if (experiment.classes == 2)
      document["positive"] = experiment.problem.target.class_names[experiment.positive];
    document["results"] = describe_results(setup, experiment, choices, outcomes);
    document["selections"] = describe_selections(experiment, choices);
    describe_problem(job, experiment.problem, document);
    job.describe_run(document);
    job.deliver(document, evaluation_text, output.get());
    if (predictions) write_predictions(*predictions, setup, experiment, choices, outcomes);
  });
}

const Registered<Command> command("evaluate", {25, help, run});
const Registered<ResultView> view("evaluation", {evaluation_text});

}  // namespace
}  // namespace roughcut
