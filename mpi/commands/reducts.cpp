#include <nlohmann/json.hpp>

#include <chrono>

#include "command.hpp"
#include "crisp/discrete_table.hpp"
#include "crisp/reducts.hpp"
#include "error.hpp"
#include "options/common.hpp"
#include "options/discrete.hpp"
#include "rules/rule_text.hpp"

namespace roughcut {
namespace {

CommandHelp help() {
  return {"list all reducts, and the core",
          "DATA [--target COL] [-o REDUCTS.h5]",
          {"roughcut reducts zoo.csv --target type", "roughcut reducts survey.csv --max-reducts 100 --json"},
          {{"Reducts",
            {
                {"preserve", "positive-region|generalized-decision|distribution|discernibility",
                 "what a reduct of an inconsistent table keeps", "positive-region"},
                {"max-reducts", "N", "stop, with an incomplete list, if there are more", "10000"},
                {"time-limit", "SECONDS", "stop, with an incomplete list, after searching this long", "30"},
            }},
           restricting_options(),
           output_options("REDUCTS.h5", "store the result as HDF5"),
           granule_options(),
           discretizing_options(),
           reading_options()}};
}

AllReducts search_in_time(Job& job, const CodedTable& table, std::size_t most, double seconds) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  job.console.begin("listing reducts");
  return all_reducts(table, most, [&](double share_done) {
    job.console.progress(share_done);
    return Clock::now() < deadline;
  });
}

void run(Job& job) {
  const Options& options = job.options;
  const std::size_t most = options.whole("max-reducts", 1, 100'000'000);
  const double seconds = options.number("time-limit", 0.001, 1e9);
  if (options.given("preserve") && !names_target(options)) {
    throw Error(ExitCode::usage, "--preserve needs --target COL; with none, a reduct keeps the partition");
  }
  const Preserve preserve =
      names_target(options) ? options.choice<Preserve>("preserve") : Preserve::partition;
  const auto output = job.claim_output();
  const GranularProblem table = load_granules(job);
  job.world.on_coordinator([&] {
    const AllReducts found = search_in_time(job, consistent_form(table.granules, preserve), most, seconds);
    job.end_phase("search");
    Json reducts = Json::array();
    for (const std::vector<int>& reduct : found.reducts) reducts.push_back(names_of(table.problem, reduct));
    Json document;
    document["kind"] = "reducts";
    document["reducts"] = std::move(reducts);
    document["core"] = names_of(table.problem, found.core);
    document["complete"] = found.end == AllReducts::End::complete;
    document["stop"] = found.end == AllReducts::End::complete ? "there is no other reduct"
                       : found.end == AllReducts::End::too_many
                           ? fmt::format("there are more than --max-reducts {}", most)
                           : fmt::format("the search reached --time-limit {}", seconds);
    describe_granules(job, table, document);
    job.describe_run(document);
    job.deliver(document, all_reducts_text, output.get());
  });
}

const Registered<Command> command("reducts", {80, help, run});
const Registered<ResultView> view("reducts", {all_reducts_text});

}  // namespace
}  // namespace roughcut
