#include "job.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <nlohmann/json.hpp>

#include <cstdlib>

#include "checkpoint.hpp"
#include "error.hpp"
#include "instruction_set.hpp"
#include "ledger.hpp"
#include "options/common.hpp"
#include "rehearsal.hpp"
#include "version.hpp"

namespace roughcut {
namespace {

void settle_threads(const World& world, const Options& options) {
  // OpenMP narrows this thread's affinity when it is told to bind, but still counts the process's cores.
  const int share = world.core_share();
  if (options.has("threads")) {
    omp_set_num_threads(static_cast<int>(options.whole("threads", 1, 1024)));
  } else if (std::getenv("OMP_NUM_THREADS") == nullptr) {
    omp_set_num_threads(omp_get_proc_bind() == omp_proc_bind_false || world.size() > 1 ? share
                                                                                       : omp_get_num_procs());
  }
}

std::string settle_instruction_set(const World& world, const Options& options) {
  std::int64_t common = -1;
  for (const auto& targets : world.all_gather(std::vector{runnable_instruction_sets()}))
    common &= targets.front();
  std::vector<std::string> names;
  for (; common != 0; common &= common - 1) {
    const std::int64_t best = common & -common;
    names.push_back(instruction_set_name(best));
    if (!options.has("instruction-set") || options.text("instruction-set") == names.back()) {
      use_instruction_set(best);
      return names.back();
    }
  }
  throw Error(ExitCode::usage, "--instruction-set takes one of {} here", fmt::join(names, ", "));
}

}  // namespace

Job::Job(const World& all, std::string command, Options given)
    : world(all),
      options(std::move(given)),
      console(!world.is_coordinator() || options.flag("quiet")),
      checkpoint(std::make_shared<Checkpoint>(world, console)),
      command_(std::move(command)),
      instruction_set_(settle_instruction_set(world, options)) {
  settle_threads(world, options);
  seed_of(options);
}

void Job::end_phase(const std::string& phase) {
  if (rehearsal != nullptr && given_table == nullptr) rehearsal->end_phase(phase);
  const auto now = std::chrono::steady_clock::now();
  phases_.emplace_back(phase,
                       std::chrono::duration<double>(now - std::exchange(phase_started_, now)).count());
}

std::unique_ptr<OutputFile> Job::claim_output(const std::string& option) const {
  return claim(option, options.flag("overwrite"));
}

std::unique_ptr<OutputFile> Job::claim(const std::string& option, bool overwrite) const {
  std::unique_ptr<OutputFile> file;
  if (!options.has(option)) return file;
  std::vector<std::string> inputs = options.arguments();
  for (const std::string& input : options.names_with(Role::input))
    inputs.insert(inputs.end(), options.all(input).begin(), options.all(input).end());
  world.on_coordinator([&] {
    for (const std::string& other : options.names_with(Role::output)) {
      if (other != option && is_same_path(options.text(option), options.text(other)))
        throw Error(ExitCode::usage, "--{} and --{} name the same file", option, other);
    }
    file = std::make_unique<OutputFile>(options.text(option), overwrite, inputs);
  });
  return file;
}

void Job::open_checkpoint() {
  claim("checkpoint", true);
  if (options.flag("dry-run")) return Checkpoint(world, console).open(command_, options, instruction_set_);
  checkpoint->open(command_, options, instruction_set_);
  checkpoint->start();
}

void Job::describe_run(Json& document) const {
  document["command"] = command_;
  document["version"] = version();
  document["options"] = options.effective();
  for (const auto& [column, unit] : units) document["units"].push_back({{"column", column}, {"unit", unit}});
  document["ranks"] = world.size();
  document["threads"] = omp_get_max_threads();
  document["instruction_set"] = instruction_set_;
  Json seconds = Json::object();
  double total = 0;
  for (const auto& [phase, spent] : phases_) {
    seconds[phase] = seconds.value(phase, 0.0) + spent;
    total += spent;
  }
  seconds["total"] = total;
  document["seconds"] = seconds;
  document["per_rank"] = describe_ranks();
}

void Job::deliver(const Json& document, const std::function<std::string(const Json&)>& as_text,
                  OutputFile* file, const StateAccess& write_state) {
  console.clear();
  const std::string text = options.flag("json")
                               ? document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'
                               : as_text(document);
  try {
    if (file != nullptr) write_result(*file, document, write_state);
  } catch (const Error&) {
    print(text);
    throw;
  }
  print(text);
}

}  // namespace roughcut
