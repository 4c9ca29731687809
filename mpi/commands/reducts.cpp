#include <nlohmann/json.hpp>

#include "command.hpp"
#include "error.hpp"
#include "granule_config.hpp"
#include "load/load.hpp"
#include "options/common.hpp"
#include "options/methods.hpp"

namespace roughcut {
namespace {

CommandHelp help() {
  const ReductsConfig usual{{Config()}};
  return {"list all reducts, and the core",
          "DATA [--target COL] [-o REDUCTS.h5]",
          {"roughcut reducts zoo.csv --target type", "roughcut reducts survey.csv --max-reducts 100 --json"},
          {{"Reducts",
            {
                {"preserve", "positive-region|generalized-decision|distribution|discernibility",
                 "what a reduct of an inconsistent table keeps", "positive-region"},
                {"max-reducts", "N", "stop, with an incomplete list, if there are more",
                 number_text(usual.max_reducts)},
                {"time-limit", "SECONDS", "stop, with an incomplete list, after searching this long",
                 number_text(usual.time_limit)},
            }},
           restricting_options(),
           output_options("REDUCTS.h5", "store the result as HDF5"),
           granule_options(),
           discretizing_options(),
           reading_options()}};
}

void run(Job& job) {
  const Options& options = job.options;
  if (options.given("preserve") && !names_target(options))
    throw Error(ExitCode::usage, "--preserve needs --target COL; with none, a reduct keeps the partition");
  const auto output = job.claim_output();
  ReductsConfig config{granule_config(job), options.choice<Preserve>("preserve"),
                       options.whole("max-reducts", 1, 100'000'000),
                       options.number("time-limit", 0.001, 1e9)};
  LoadedTable loaded =
      load_for_method(job, options.arguments(), true, config.table, /*needs_unlisted=*/false);
  const Reducts reducts = list_reducts(job.run(), std::move(loaded.table), config);
  job.conclude([&] {
    Json document = document_of(reducts, config, loaded);
    job.describe_run(document);
    job.deliver(document, output.get());
  });
}

const Registered<Command> command("reducts", {80, help, run});

}  // namespace
}  // namespace roughcut
