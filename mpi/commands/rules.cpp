#include <nlohmann/json.hpp>

#include "command.hpp"
#include "crisp/block_sums.hpp"
#include "crisp/discrete_table.hpp"
#include "crisp/reducts.hpp"
#include "error.hpp"
#include "json_object.hpp"
#include "options/common.hpp"
#include "options/discrete.hpp"
#include "rules/rule_document.hpp"
#include "rules/rule_text.hpp"
#include "write/text_writer.hpp"

namespace roughcut {
namespace {

enum class Learner { value_reduction, lem2, id3 };

CommandHelp help() {
  OptionGroup output = output_options("RULES.h5", "store the rules as HDF5, for predict");
  output.options.push_back(with_role(Role::output, {"csv", "FILE", "write the rules as CSV"}));
  output.options.push_back(with_role(Role::output, {"dot", "FILE", "write ID3's tree for Graphviz"}));
  return {"learn IF-THEN rules or an ID3 tree",
          "DATA --target COL [--learner L] [-o RULES.h5]",
          {"roughcut rules loans.csv --target default --learner lem2 -o rules.h5",
           "roughcut rules loans.csv --target default --learner id3 --from selected.h5 --dot tree.dot"},
          {{"Rules",
            {
                {"learner", "value-reduction|lem2|id3", "how rules are found", "lem2"},
                {"rules", "both|certain|possible",
                 "cover lower approximations, upper ones, or the lower and then what they leave", "both"},
            }},
           restricting_options(),
           output,
           granule_options(),
           discretizing_options(),
           reading_options()}};
}

void check_options(const Options& options) {
  if (!names_target(options)) throw Error(ExitCode::usage, "rules need --target COL");
  const bool tree = options.choice<Learner>("learner") == Learner::id3;
  if (options.has("dot") && !tree)
    throw Error(ExitCode::usage, "--dot draws a tree, so it needs --learner id3");
  if (options.given("rules") && tree) {
    throw Error(ExitCode::usage, "--rules does not apply to --learner id3, which has a rule for every leaf");
  }
}

/// A full tree tells apart all that the table does, so its attributes suffice. They may not all be needed.
void describe_tree_attributes(const Tree& tree, const GranularProblem& table, Json& document) {
  Subset splits;
  for (const TreeNode& node : tree) {
    if (node.split) splits.push_back({*node.split});
  }
  const std::vector<int> used = attributes_of(splits);
  const std::vector<int> spare = attributes_beyond(
      used, needed_attributes(consistent_form(table.granules, Preserve::positive_region), used));
  document["tree_attributes"] = {{"names", names_of(table.problem, used)},
                                 {"is_reduct", spare.empty()},
                                 {"spare", names_of(table.problem, spare)}};
}

void learn(Job& job, const GranularProblem& table, Json& document) {
  const Target& target = table.problem.target;
  RuleSet set{table.codings, target.class_names, std::vector<std::size_t>(target.class_names.size()), {}};
  for (const std::int32_t c : target.classes) ++set.class_rows[c];
  const auto kinds = job.options.choice<RuleKinds>("rules");
  const auto learner = job.options.choice<Learner>("learner");
  job.console.begin("learning rules");
  const ShareDone progress = [&](double share) { job.console.progress(share); };
  if (learner == Learner::id3) {
    const Tree tree = id3(table.granules);
    set.rules = leaf_rules(tree);
    describe_tree(tree, set, document);
    describe_tree_attributes(tree, table, document);
  } else if (learner == Learner::lem2) {
    set.rules = lem2(table.granules, kinds, progress);
  } else {
    ReducedRules found = value_reduction(table.granules, kinds, progress);
    set.rules = std::move(found.rules);
    document["reduct"] = names_of(table.problem, found.reduct);
  }
  job.end_phase("learn");
  describe_rules(set, document);
}

void write_text(OutputFile* file, std::string (*as_text)(const Json&), const Json& document) {
  if (file == nullptr) return;
  TextWriter writer(*file);
  writer.write(as_text(document));
  writer.commit();
}

void run(Job& job) {
  check_options(job.options);
  const auto output = job.claim_output();
  const auto csv = job.claim_output("csv");
  const auto dot = job.claim_output("dot");
  const GranularProblem table = load_granules(job);
  job.world.on_coordinator([&] {
    Json document = object_with_room();
    document["kind"] = "rules";
    document["learner"] = job.options.text("learner");
    learn(job, table, document);
    describe_granules(job, table, document);
    job.describe_run(document);
    job.deliver(document, rules_text, output.get());
    write_text(csv.get(), rules_csv, document);
    write_text(dot.get(), tree_dot, document);
  });
}

const Registered<Command> command("rules", {82, help, run});
const Registered<ResultView> view("rules", {rules_text});

}  // namespace
}  // namespace roughcut
