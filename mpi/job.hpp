#pragma once

#include <functional>
#include <memory>
#include <string>

#include "checkpoint.hpp"
#include "json.hpp"
#include "output_file.hpp"
#include "result/result_file.hpp"
#include "result/run_record.hpp"
#include "text/console.hpp"

namespace roughcut {

class DryRun;

/// One run of a command, as every rank sees it.
class Job : public RunRecord {
 public:
  /// Collective. Settles the threads and the instruction set.
  Job(const Comm& all, std::string command, Options given);

  const Comm& comm;
  /// Silent but on the coordinator.
  Console console;
  /// Idle until it is opened.
  Checkpoint checkpoint;
  /// Set under --dry-run, when a method gets a sample of the table.
  DryRun* dry_run = nullptr;

  /// What the library is given.
  Run run() { return {comm, *this, checkpoint}; }

  void begin(const std::string& task) override { console.begin(task); }
  void progress(double share_done) override { console.progress(share_done); }
  /// Says that reading starts a run whose method will go on with the plan.
  void plan_reading();
  void plan(double from, double to) override;
  void end_phase(const std::string& phase) override;
  void count_work(std::int64_t pair_attributes) override;
  void expect(const Cost& cost) override;
  void work_alone(bool is_alone) override;

  /// Collective. Checks that the file named by `option` can be written, before any work is spent on it.
  /// Null on workers, and if the option is not set.
  std::unique_ptr<OutputFile> claim_output(const std::string& option = "output") const;

  /// Collective. Makes --checkpoint, --time-limit and the signals count. The options' defaults must be
  /// settled.
  void open_checkpoint();

  /// Collective. Has the coordinator do the work that ends the run, which may `describe_run` and `deliver`.
  void conclude(const std::function<void()>& work) const;

  /// Adds the RunRecord, and each rank's figures.
  void describe_run(Json& document) const;

  /// On the coordinator: stores the document in `file` if there is one, and prints it, as JSON under --json.
  /// If either fails the other is still done, so that a long run's answer is not lost. Where an output takes
  /// standard output, the text goes to standard error.
  void deliver(const Json& document, const std::function<std::string(const Json&)>& as_text,
               OutputFile* file = nullptr, const StateAccess& write_state = {});
  /// The same for a result that can be stored and shown.
  void deliver(const Json& document, OutputFile* file, const StateAccess& write_state = {});

 private:
  std::unique_ptr<OutputFile> claim(const std::string& option, bool overwrite) const;

  std::string instruction_set_;
  /// On the coordinator: whether an output goes to standard output, which the summary must then leave.
  mutable bool is_standard_output_taken_ = false;
};

}  // namespace roughcut
