#include <nlohmann/json.hpp>

#include <algorithm>

#include "dry_run.hpp"
#include "error.hpp"
#include "method.hpp"
#include "options/common.hpp"
#include "text/selection_text.hpp"

namespace roughcut {
namespace {

bool lists(const std::vector<OptionGroup>& groups, const std::string& title) {
  return std::any_of(groups.begin(), groups.end(),
                     [&](const OptionGroup& group) { return group.title == title; });
}

CommandHelp help() {
  std::vector<OptionGroup> groups{
      {"Selecting",
       {
           method_option(),
           {"require", "COLS", "start from these columns, and never remove them", "", true},
           {"count", "N", "select exactly this many, marking any picked past the stopping rule"},
       }},
      output_options("RESULT.h5", "store the result as HDF5"),
      long_job_options(),
      dry_run_options(),
      preparing_options()};
  for (OptionGroup& group : option_groups_of(method_names())) groups.push_back(std::move(group));
  groups.push_back(reading_options());
  return {"find the few columns that explain a target",
          "DATA [--target COL] [--method M] [-o RESULT.h5]",
          {"mpirun -n 4 roughcut select churn.csv --target churn -o churn.h5",
           "roughcut select wine.csv --target class --method quickreduct --json"},
          groups};
}

/// An option that the method would pass over in silence is a mistake.
void refuse_foreign_options(const Options& options, const Method& method) {
  for (const OptionGroup& group : option_groups_of(method_names())) {
    for (const OptionSpec& spec : group.options) {
      if (options.given(spec.name) && !lists(method.options, group.title)) {
        throw Error(ExitCode::usage, "--{} does not apply to --method {}", spec.name, options.text("method"));
      }
    }
  }
}

void run(Job& job) {
  const Method& method = apply_method(job.options);
  refuse_foreign_options(job.options, method);
  const auto output = job.claim_output();
  Json document;
  StateAccess write_state;
  if (!run_or_estimate(job, [&] { write_state = method.run(job, document = {}); })) return;
  job.world.on_coordinator([&] {
    document["method"] = job.options.text("method");
    job.describe_run(document);
    job.deliver(document, Registered<ResultView>::all().at(document["kind"]).as_text, output.get(),
                write_state);
  });
}

const Registered<Command> command("select", {10, help, run});
const Registered<ResultView> view("selection", {selection_text});

}  // namespace
}  // namespace roughcut
