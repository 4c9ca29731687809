#include <nlohmann/json.hpp>

#include "coordinator.hpp"
#include "error.hpp"
#include "fuzzy/scorer_choice.hpp"
#include "method.hpp"
#include "options/common.hpp"
#include "options/fuzzy.hpp"
#include "outlines.hpp"
#include "rehearsal.hpp"
#include "search/memo.hpp"
#include "search/race.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

void note_findings(const Scoring& scoring, const Selection& selection, double tolerance, Problem& problem) {
  const std::size_t groups = 1 + *std::max_element(scoring.groups.begin(), scoring.groups.end());
  if (problem.groups.empty() && groups < problem.rows()) {
    problem.notes.push_back(fmt::format("{} repeat an earlier row; copies do not vouch for each other.",
                                        counted(problem.rows() - groups, "row")));
  }
  if (scoring.measure == Measure::conditional_entropy && selection.full_value &&
      *selection.full_value <= tolerance) {
    problem.notes.emplace_back(
        "All attributes together tell the classes apart completely, so any subset that does so scores 0, "
        "near-identifiers included. The default method tests whether columns predict.");
  }
}

/// A dry run's sample is searched in the way that the whole table will be.
bool is_estimated(const Job& job, Scorer::Traits traits) {
  if (job.rehearsal == nullptr) return is_past_exact_size(traits);
  traits.rows = job.rehearsal->in_earnest(traits.rows);
  if (!is_past_exact_size(traits)) return false;
  job.rehearsal->linear_from = fewest_estimated_rows;
  return true;
}

StateAccess select(Job& job, Json& document) {
  const Options& options = job.options;
  check_relation_options(options);
  const std::string& method = options.text("method");
  SearchSettings settings{.direction = options.choice<Direction>("search"),
                          .reach_full_score = method == "quickreduct"};
  std::vector<double> thresholds = options.numbers("threshold", 0, 1e6);
  Problem problem = prepare_for_search(job, settings);
  Scoring scoring = make_scoring(job, problem);
  const bool guarded =
      method == "loo" && scoring.measure == Measure::loo_entropy && settings.direction != Direction::backward;
  const OutlinedRows outlines =
      guarded ? gather_outlines(job.world, problem.attributes, scoring.seed) : OutlinedRows();
  if (guarded && problem.groups.empty()) {
    const std::size_t merged = group_near_copies(job.world, outlines, scoring.groups);
    if (merged > 0) {
      problem.notes.push_back(
          fmt::format("{} nearly repeat another row, and are taken as its copies.", counted(merged, "row")));
    }
  }
  const std::unique_ptr<Scorer> engine = make_scorer(job, scoring, problem);
  job.end_phase("prepare");

  std::vector<Selection> selections;
  coordinate(job, *engine, [&](Scorer& broadcaster) {
    Memo memo(broadcaster);
    Scorer& engine_or_memo = thresholds.size() > 1 ? memo : broadcaster;
    Exhaustive exhaustive(engine_or_memo);
    Estimator estimator(engine_or_memo, target_entropy(scoring.target));
    const bool races = guarded && !options.flag("exhaustive");
    const bool estimates = races && is_estimated(job, broadcaster.traits());
    Scorer& scorer = estimates ? estimator : races ? engine_or_memo : exhaustive;
    if (thresholds.empty()) {
      settings.announce("scoring the empty subset");
      thresholds.push_back(0.001 * scorer.value_of({}));
    }
    for (const double threshold : thresholds) {
      settings.threshold = threshold;
      if (guarded) {
        AdditiveModel additive(outlines, scoring.target, scoring.groups);
        selections.push_back(guarded_search(scorer, settings, estimates, &additive));
      } else {
        selections.push_back(search(scorer, settings));
      }
    }
  });
  job.end_phase("search");
  if (!job.world.is_coordinator()) return {};

  const std::vector<std::string> names = problem.attributes.names();
  describe_selection(selections.front(), names, document);
  document["measure"] = options.text("measure");
  document["threshold"] = thresholds.front();
  for (std::size_t i = 0; thresholds.size() > 1 && i < thresholds.size(); ++i) {
    Json run{{"threshold", thresholds[i]}, {"value", selections[i].value}};
    describe_subset(selections[i].chosen, names, "selected", run);
    document["thresholds"].push_back(std::move(run));
  }
  note_findings(scoring, selections.front(), engine->traits().tolerance, problem);
  describe_problem(job, problem, document);
  return {};
}

Method fuzzy_method(const std::string& defaults, const std::string& without_target = "") {
  return {parse_defaults(defaults),
          select,
          {relation_options(), search_options()},
          parse_defaults(without_target)};
}

const Registered<Method> loo(
    "loo", fuzzy_method("scale=rank kernel=triangle width=0.5 floor=0.25 tnorm=product closure=none "
                        "missing=value measure=loo-entropy search=forward-backward"));
const Registered<Method> cebarknc(
    "cebarknc", fuzzy_method("scale=gap kernel=reciprocal width=0.5 floor=0 tnorm=min closure=attribute "
                             "missing=mean measure=conditional-entropy search=backward threshold=5e-6 "
                             "max-missing=0.9"));
const Registered<Method> hu(
    "hu", fuzzy_method("scale=range kernel=triangle width=0.25 floor=0 tnorm=min closure=none "
                       "missing=mean measure=conditional-entropy search=forward threshold=0",
                       "measure=entropy"));
const Registered<Method> quickreduct(
    "quickreduct", fuzzy_method("scale=sd kernel=triangle width=1 floor=0 tnorm=lukasiewicz closure=none "
                                "missing=mean measure=dependency search=forward threshold=0"));

}  // namespace
}  // namespace roughcut
