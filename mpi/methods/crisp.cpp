#include <nlohmann/json.hpp>

#include "coordinator.hpp"
#include "crisp/approximation.hpp"
#include "crisp/crisp_scorer.hpp"
#include "crisp/discrete_table.hpp"
#include "error.hpp"
#include "fuzzy/scorer_choice.hpp"
#include "method.hpp"
#include "options/common.hpp"
#include "options/discrete.hpp"
#include "options/fuzzy.hpp"
#include "rules/rule_document.hpp"
#include "rules/rule_text.hpp"
#include "search/reduct.hpp"
#include "sparse_problem.hpp"

namespace roughcut {
namespace {

OptionGroup approximating_options() {
  return {"Approximations (pawlak and cebarkcc)",
          {
              {"precision", "BETA", "the share of a block, above 0.5, that puts it in a lower approximation",
               "1"},
              {"list-rows", "", "list the rows of each approximation, and not just their number"},
          }};
}

/// For the engines that read cells: a cut column's numbers become those of their intervals.
void put_intervals(const DiscreteColumns& discrete, DealtTable& table) {
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    const Coding& coding = discrete.codings[place];
    for (std::size_t row = 0; coding.kind == Coding::Kind::intervals && row < table.rows; ++row) {
      const Code code = discrete.codes[place][row];
      table.columns[place].values[row] = code == coding.gap() ? missing_cell : code;
    }
  }
}

void describe_approximations(const Options& options, const Problem& problem, const Codes& blocks,
                             Json& document) {
  const Target& target = problem.target;
  document["blocks"] = blocks.levels();
  if (target.type == TargetType::none) return;
  const auto in_file = [&](std::vector<Row> rows) {
    for (Row& row : rows) row = problem.source_rows[row] + 1;
    return rows;
  };
  const bool list_rows = options.flag("list-rows");
  Json classes = Json::array();
  std::size_t positive = 0;
  for (const Approximation& one :
       approximate(blocks, target.classes, target.class_names.size(), precision_of(options), list_rows)) {
    positive += one.lower;
    classes.push_back({{"class", target.class_names[classes.size()]},
                       {"rows", one.rows},
                       {"lower", one.lower},
                       {"upper", one.upper},
                       {"accuracy", static_cast<double>(one.lower) /
                                        static_cast<double>(std::max<std::size_t>(1, one.upper))}});
    if (!list_rows) continue;
    classes.back()["lower_rows"] = in_file(one.lower_rows);
    classes.back()["upper_rows"] = in_file(one.upper_rows);
  }
  document["precision"] = precision_of(options);
  document["dependency"] = static_cast<double>(positive) / static_cast<double>(problem.rows());
  document["positive_region"] = positive;
  document["approximations"] = std::move(classes);
}

void check_options(const Options& options) {
  check_relation_options(options);
  precision_of(options);
  const bool by_partition = names_target(options) && uses_partitions(options);
  for (const OptionSpec& spec : approximating_options().options) {
    if (options.given(spec.name) && !by_partition) {
      throw Error(ExitCode::usage,
                  "--{} needs a target and a partition: --kernel equal, floor 0, and no --missing any",
                  spec.name);
    }
  }
}

StateAccess select(Job& job, Json& document) {
  const Options& options = job.options;
  check_options(options);
  const DiscretizeSettings cutting = discretizing_of(job.options);
  SearchSettings settings{.threshold = options.number("threshold", 0, 1e6)};
  if (options.has("search")) settings.direction = options.choice<Direction>("search");
  SparseColumns sparse;
  Problem problem = prepare_for_search(job, settings, uses_partitions(options) ? &sparse : nullptr);
  require_room_for_codes(job, problem, job.world.size());
  Scoring scoring = make_scoring(job, problem);
  // Discrete methods see a continuous target as its classes.
  if (scoring.target.type == TargetType::continuous) scoring.target.type = TargetType::classes;

  DiscreteColumns discrete = discretize(job.world, problem, cutting, {}, sparse);
  std::optional<CrispScorer> crisp;
  std::unique_ptr<Scorer> fuzzy;
  if (uses_partitions(options)) {
    crisp.emplace(job.world, deal_rows(job.world, problem, std::move(discrete.codes)),
                  CrispSettings{scoring.measure, precision_of(options), scoring.prior, true}, scoring.target,
                  scoring.groups);
  } else {
    put_intervals(discrete, problem.attributes);
    fuzzy = make_scorer(job, scoring, problem);
  }
  gather_codings(job.world, problem, discrete.codings, true);
  job.end_phase("prepare");

  Reduct reduct;
  coordinate(job, crisp ? *crisp : *fuzzy, [&](Scorer& scorer) {
    if (options.has("search")) {
      reduct.selection = search(scorer, settings);
    } else {
      reduct = find_reduct(scorer, settings);
    }
  });
  job.world.broadcast(reduct.selection.chosen);
  const Codes blocks = crisp ? crisp->blocks_of(reduct.selection.chosen) : Codes();
  job.end_phase("search");
  if (!job.world.is_coordinator()) return {};

  describe_selection(reduct.selection, problem.attributes.names(), document);
  document["kind"] = "reduct";
  document["measure"] = options.text("measure");
  if (!options.has("search")) document["core"] = names_of(problem, reduct.core);
  if (crisp) describe_approximations(options, problem, blocks, document);
  describe_cuts(discrete.codings, document);
  describe_problem(job, problem, document);
  return {};
}

Method crisp_method(const std::string& measure) {
  return {parse_defaults("scale=range kernel=equal width=0.25 floor=0 tnorm=min closure=none missing=value "
                         "threshold=0 measure=" +
                         measure),
          select,
          {relation_options(), search_options(), discretizing_options(), approximating_options()},
          parse_defaults("measure=entropy")};
}

const Registered<Method> cebarkcc("cebarkcc", crisp_method("conditional-entropy"));
const Registered<Method> pawlak("pawlak", crisp_method("dependency"));
const Registered<ResultView> view("reduct", {reduct_text});

}  // namespace
}  // namespace roughcut
