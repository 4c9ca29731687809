#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "json.hpp"
#include "options/options.hpp"
#include "output_file.hpp"
#include "result/result_file.hpp"
#include "text/console.hpp"
#include "world.hpp"

namespace roughcut {

class Checkpoint;
class Rehearsal;
struct LoadedTable;

/// Column and unit, for numbers that were written with one.
using Units = std::map<std::string, std::string>;

/// One run of a command, as every rank sees it.
class Job {
 public:
  /// Collective. Settles the threads and the instruction set.
  Job(const World& all, std::string command, Options given);

  const World& world;
  Options options;
  /// Silent but on the coordinator.
  Console console;
  /// Of the tables read so far, and of the result that the run builds on.
  Units units;
  /// If set, `load_table` returns this and reads no file. That is how any method is run on a training fold.
  const LoadedTable* given_table = nullptr;
  /// Idle until it is opened. A run within a run shares the outer one's.
  std::shared_ptr<Checkpoint> checkpoint;
  /// Set under --dry-run, when `load_table` returns a sample.
  Rehearsal* rehearsal = nullptr;

  /// Books the time since the last call, or since the start, to `phase`.
  void end_phase(const std::string& phase);

  /// Collective. Checks that the file named by `option` can be written, before any work is spent on it.
  /// Null on workers, and if the option is not set.
  std::unique_ptr<OutputFile> claim_output(const std::string& option = "output") const;

  /// Collective. Makes --checkpoint, --time-limit and the signals count. The options' defaults must be
  /// settled.
  void open_checkpoint();

  /// Adds what every result records: command, version, options, ranks, threads, instruction set and seconds.
  void describe_run(Json& document) const;

  /// On the coordinator: stores the document in `file` if there is one, and prints it, as JSON under --json.
  /// If either fails the other is still done, so that a long run's answer is not lost. Where an output takes
  /// standard output, the text goes to standard error.
  void deliver(const Json& document, const std::function<std::string(const Json&)>& as_text,
               OutputFile* file = nullptr, const StateAccess& write_state = {});

 private:
  std::unique_ptr<OutputFile> claim(const std::string& option, bool overwrite) const;

  std::string command_;
  std::string instruction_set_;
  /// On the coordinator: whether an output goes to standard output, which the summary must then leave.
  mutable bool is_standard_output_taken_ = false;
  std::vector<std::pair<std::string, double>> phases_;
  std::chrono::steady_clock::time_point phase_started_ = std::chrono::steady_clock::now();
};

}  // namespace roughcut
