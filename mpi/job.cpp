#include "job.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <cstdlib>

#include "checkpoint.hpp"
#include "error.hpp"
#include "instruction_set.hpp"
#include "ledger.hpp"
#include "options/common.hpp"
#include "output_path.hpp"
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

/// A rank's standard input and output are pipes to its launcher, which holds what the user redirected.
std::string launcher_descriptor(int number) {
  return fmt::format("/proc/{}/fd/{}", getppid(), number);
}

/// The paths of all that the run may read, standard input included.
std::vector<std::string> inputs_of(const Options& options) {
  std::vector<std::string> inputs = options.arguments();
  for (const std::string& input : options.names_with(Role::input))
    inputs.insert(inputs.end(), options.all(input).begin(), options.all(input).end());
  inputs.emplace_back("/dev/stdin");
  if (has_launcher()) inputs.push_back(launcher_descriptor(STDIN_FILENO));
  return inputs;
}

/// Refuses an output that leads to an input, to another output, or to a descriptor that a rank lacks.
void check_destination(const Options& options, const std::string& option) {
  const std::string& name = options.text(option);
  for (const std::string& other : options.names_with(Role::output)) {
    if (other != option && outputs_collide(name, options.text(other)))
      throw Error(ExitCode::usage, "--{} and --{} name the same file", option, other);
  }
  const std::vector<std::string> inputs = inputs_of(options);
  refuse_to_change_input(name, output_path(name), inputs);
  const std::optional<int> descriptor = output_descriptor(name);
  if (!descriptor || !has_launcher()) return;
  // In a rank, the higher descriptors belong to MPI.
  if (*descriptor > STDERR_FILENO) {
    throw Error(ExitCode::cannot_write,
                "cannot write {}: a launcher does not pass it on; use '-' or a named pipe", name);
  }
  refuse_to_change_input(name, launcher_descriptor(*descriptor), inputs);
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
  const std::string& name = options.text(option);
  world.on_coordinator([&] {
    check_destination(options, option);
    file = std::make_unique<OutputFile>(name, overwrite);
    if (option == "checkpoint" && file->is_stream())
      throw Error(ExitCode::cannot_write, "{} is not a plain file, which a checkpoint must be", name);
    if (!outputs_collide(name, "-") || options.flag("dry-run")) return;
    if (options.flag("json"))
      throw Error(ExitCode::usage, "--json and --{} {} cannot share standard output", option, name);
    is_standard_output_taken_ = true;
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
  const auto report = [&](bool is_quiet) {
    if (!is_standard_output_taken_) return print(text);
    if (!is_quiet) std::fputs(text.c_str(), stderr);
  };
  try {
    if (file != nullptr) write_result(*file, document, write_state);
  } catch (const Error&) {
    report(/*is_quiet=*/false);
    throw;
  }
  report(options.flag("quiet"));
}

}  // namespace roughcut
