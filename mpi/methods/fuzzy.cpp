#include <nlohmann/json.hpp>

#include "coordinator.hpp"
#include "default_method.hpp"
#include "error.hpp"
#include "fuzzy/repeated_rows.hpp"
#include "fuzzy/row_sample.hpp"
#include "fuzzy/scorer_choice.hpp"
#include "loo/related_rows.hpp"
#include "loo/score_tester.hpp"
#include "method.hpp"
#include "options/common.hpp"
#include "options/fuzzy.hpp"
#include "rehearsal.hpp"
#include "search/guarded.hpp"
#include "search/memo.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

/// The shares of a default run that its stages take on a large table.
struct Stage {
  const char* name;
  double from;
  double to;
};
constexpr Stage reading{"reading", 0, 0.4};
constexpr Stage relating{"binning, and looking for related rows", 0.4, 0.6};
constexpr Stage sampling{"drawing the sample", 0.6, 0.68};
constexpr double share_a_request = 0.02;

std::size_t count_groups(const Scoring& scoring) {
  return 1 + *std::max_element(scoring.groups.begin(), scoring.groups.end());
}

void note_findings(const Scoring& scoring, const Selection& selection, double tolerance, Problem& problem) {
  const std::size_t groups = count_groups(scoring);
  if (problem.groups.empty() && groups < problem.rows()) {
    problem.notes.push_back(note_on_copies(problem.rows() - groups, false));
  }
  if (scoring.measure == Measure::conditional_entropy && selection.full_value &&
      *selection.full_value <= tolerance) {
    problem.notes.emplace_back(
        "All attributes together tell the classes apart completely, so any subset that does so scores 0, "
        "near-identifiers included. The default method tests whether columns predict.");
  }
}

StateAccess select(Job& job, Json& document) {
  const Options& options = job.options;
  check_relation_options(options);
  if (options.flag("exhaustive") && options.has("block-rows"))
    throw Error(ExitCode::usage, "--exhaustive relates all pairs of rows, so it takes no --block-rows");
  const std::string& method = options.text("method");
  SearchSettings settings{.direction = options.choice<Direction>("search"),
                          .reach_full_score = method == "quickreduct"};
  std::vector<double> thresholds = options.numbers("threshold", 0, 1e6);
  const bool guarded = method == "loo" && options.choice<Measure>("measure") == Measure::loo_entropy &&
                       settings.direction != Direction::backward;
  const bool is_local =
      options.has("block-rows") || (guarded && !options.flag("exhaustive") && suits_local_blocks(options));
  const auto enter = [&](const Stage& stage) {
    if (!guarded || !is_local) return;
    job.console.plan(stage.from, stage.to);
    job.console.begin(stage.name);
    job.console.progress(0);
  };
  enter(reading);
  Problem problem = prepare_for_search(job, settings);
  enter(relating);
  std::optional<RelatedRows> related;
  if (guarded || is_local) related = group_related_rows(job.world, problem);
  const Scoring scoring = make_scoring(job, problem);
  std::optional<ScoreTester> tester;
  if (guarded) {
    if (count_groups(scoring) < scoring.rows()) settings.blind_score = target_entropy(scoring.target);
    tester.emplace(job.world, problem.attributes, std::move(*related), scoring, [&job] {
      job.console.progress(0);
      job.checkpoint->safe_point();
    });
  }
  enter(sampling);
  if (is_local) job.options.set_default("block-rows", std::to_string(usual_block_rows(scoring.target)));
  const std::unique_ptr<Scorer> engine = make_scorer(job, scoring, problem);
  job.end_phase("prepare");

  if (is_local) {
    if (job.rehearsal != nullptr) job.rehearsal->is_linear = true;
    // A search does not know its length, so each request is taken to do a share of what is left.
    settings.announce = [&job, done = sampling.to](const std::string& task) mutable {
      job.console.plan(done, done + (1 - done) * share_a_request);
      job.console.begin(task);
      job.console.progress(0);
      done += (1 - done) * share_a_request;
    };
  }
  std::vector<Selection> selections;
  const Service answer_tests = [&](const Record& question) {
    TestRequest request;
    unpack(question, request);
    return pack(tester->answer(request));
  };
  coordinate(job, *engine, answer_tests, [&](Scorer& broadcaster, const Service& ask) {
    Memo memo(broadcaster);
    Scorer& scorer = thresholds.size() > 1 || guarded ? memo : broadcaster;
    const ScoreTests tests = [&](const TestRequest& request) {
      Findings findings;
      unpack(ask(pack(request)), findings);
      return findings;
    };
    if (thresholds.empty()) {
      settings.announce("scoring the empty subset");
      thresholds.push_back(loo::threshold_share * scorer.value_of({}));
    }
    for (const double threshold : thresholds) {
      settings.threshold = threshold;
      selections.push_back(guarded ? guarded_search(scorer, settings, tests) : search(scorer, settings));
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
