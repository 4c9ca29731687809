#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "checkpoint_file.hpp"
#include "checkpoint_lock.hpp"
#include "error.hpp"
#include "search/journal.hpp"
#include "text/console.hpp"
#include "world.hpp"

namespace roughcut {

/// Why a job stops unfinished. Of several reasons, the last here is given.
enum class Stop : std::int64_t { no, time_limit, user_signal, interrupt, termination, failed_save };

/// Stops a job when it is asked to, and with --checkpoint keeps its finished work for the next run.
///
/// The coordinator holds the work as records, each under a key that says what it answers. A thread of its own
/// writes them out, so steps never wait for the disk. That thread also ends a job that was asked to stop and
/// comes to no safe point.
class Checkpoint : public Journal {
 public:
  Checkpoint(const World& world, Console& console) : world_(world), console_(console) {}
  ~Checkpoint() override { end_watch(); }

  /// Collective. Reads the options, locks the file against other jobs, and reads it if it exists.
  void open(const std::string& command, const Options& options, const std::string& instruction_set);
  /// Starts to watch the clock and the signals.
  void start();
  /// Collective, and a safe point. Must come before any record is used. Only the first call counts, so a
  /// run within the run may make its own.
  void tie_to_data(const std::string& fingerprint);
  /// Says that the records' bits depend on the instruction set.
  void tie_to_instruction_set();

  /// Stands before every key, to keep apart the runs within one run.
  std::string scope;
  static std::string key(std::string_view kind, const Digest& question);
  /// These do nothing on workers, or without a file.
  std::optional<Record> find(const std::string& key) const;
  void keep(const std::string& key, Record record);
  /// Drops the records whose keys start so.
  void forget(const std::string& start);
  /// Collective. `find`, for every rank.
  std::optional<Record> share(const std::string& key) const;
  bool keeps_records() const { return !path_.empty() && world_.is_coordinator(); }

  /// This rank's own reason, if it has one.
  Stop reason() const;
  /// Collective. Any rank's.
  Stop agree();
  /// Given a reason, saves and throws an `unfinished` Error. The caller must pass that on to the workers.
  void stop_for(Stop reason);
  /// Collective. Both of those, with the Error on all ranks.
  void safe_point();
  /// Collective. Ends the process as `main` would, for a caller with threads that cannot be interrupted.
  [[noreturn]] void leave(const Error& error);
  /// Saves, and lets the job run on to write its results whatever it is asked.
  void finish();

 private:
  void run(const Loop& loop) override;
  void watch();
  void end_watch();
  void save();
  Error unfinished(Stop reason) const;

  const World& world_;
  Console& console_;
  std::string path_;
  /// Only the coordinator has one. Code that exits without unwinding must release it first.
  std::optional<CheckpointLock> lock_;
  std::string instruction_set_;
  std::optional<double> time_limit_;
  std::atomic<bool> has_data_ = false;
  std::atomic<bool> has_advanced_ = false;
  std::atomic<bool> has_failed_ = false;

  /// Guards `work_` and the flags below.
  mutable std::mutex mutex_;
  SavedWork work_;
  bool is_saved_ = false;
  bool is_watching_ = false;
  std::condition_variable wake_;
  std::thread watcher_;
};

}  // namespace roughcut
