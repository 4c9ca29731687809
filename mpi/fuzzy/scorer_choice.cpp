#include "fuzzy/scorer_choice.hpp"

#include <numeric>

#include "checkpoint.hpp"
#include "crisp/crisp_scorer.hpp"
#include "crisp/discrete_table.hpp"
#include "error.hpp"
#include "fuzzy/engines.hpp"
#include "fuzzy/repeated_rows.hpp"
#include "options/common.hpp"
#include "options/discrete.hpp"
#include "options/fuzzy.hpp"

namespace roughcut {
namespace {

double prior_of(const Options& options) {
  return options.number("prior", 1e-6, 1e6);
}

std::size_t block_rows_of(const Options& options) {
  return options.whole("block-rows", 16, 1 << 24);
}

}  // namespace

bool suits_local_blocks(const Options& options) {
  return relation_of(options).closure == Closure::none && !uses_partitions(options);
}

void check_relation_options(const Options& options) {
  const Relation relation = relation_of(options);
  if (options.has("block-rows")) {
    block_rows_of(options);
    if (options.choice<Measure>("measure") != Measure::loo_entropy || relation.closure != Closure::none)
      throw Error(ExitCode::usage, "--block-rows needs --measure loo-entropy and --closure none");
  }
  prior_of(options);
  if (options.choice<Measure>("measure") != Measure::entropy && !names_target(options)) {
    throw Error(ExitCode::usage,
                "{} needs --target COL; without a target, try --method mfsc, or else fsfc, ufs-mi, "
                "term-strength or hu",
                options.text("measure"));
  }
}

Scoring make_scoring(Job& job, const Problem& problem) {
  Scoring scoring{.relation = relation_of(job.options),
                  .measure = job.options.choice<Measure>("measure"),
                  .prior = prior_of(job.options),
                  .target = problem.target,
                  .groups = problem.groups,
                  .seed = seed_of(job.options)};
  if (!scoring.groups.empty()) {
    if (scoring.measure == Measure::loo_entropy && job.options.has("group") &&
        *std::max_element(scoring.groups.begin(), scoring.groups.end()) == 0) {
      throw Error(ExitCode::bad_data, "--group {} puts all rows in one group, so none can vouch for another",
                  job.options.text("group"));
    }
    return scoring;
  }
  if (scoring.measure == Measure::loo_entropy) {
    scoring.groups = group_repeated_rows(job.world, problem.attributes);
  } else {
    scoring.groups.resize(problem.rows());
    std::iota(scoring.groups.begin(), scoring.groups.end(), 0);
  }
  return scoring;
}

std::unique_ptr<FuzzyScorer> make_fuzzy_scorer(Job& job, const Scoring& scoring, Problem& problem) {
  const Relation& relation = scoring.relation;
  const bool needs_blocks = job.options.text("engine") == "blocks" || scoring.has_fuzzy_target();
  Progress progress = [&job](double share) { job.console.progress(share); };
  if (relation.closure == Closure::attribute && relation.tnorm == TNorm::min && !needs_blocks) {
    return make_hierarchy_scorer(job.world, scoring, problem.attributes, std::move(progress));
  }
  job.checkpoint->tie_to_instruction_set();
  if (relation.closure == Closure::subset) {
    return make_subset_closure_scorer(job.world, scoring, problem.attributes, needs_blocks,
                                      std::move(progress));
  }
  return make_block_scorer(job.world, scoring, problem.attributes, std::move(progress));
}

std::unique_ptr<Scorer> make_scorer(Job& job, const Scoring& scoring, Problem& problem) {
  if (job.options.has("block-rows")) {
    job.checkpoint->tie_to_instruction_set();
    return make_local_scorer(job.world, scoring, problem.attributes, block_rows_of(job.options),
                             [&job](double share) { job.console.progress(share); });
  }
  if (!uses_partitions(job.options)) return make_fuzzy_scorer(job, scoring, problem);
  DiscreteColumns discrete =
      discretize(job.world, problem, {.fill_gaps = problem.missing == MissingRule::mean});
  return std::make_unique<CrispScorer>(job.world, deal_rows(job.world, problem, std::move(discrete.codes)),
                                       CrispSettings{.measure = scoring.measure, .prior = scoring.prior},
                                       scoring.target, scoring.groups);
}

}  // namespace roughcut
