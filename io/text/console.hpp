#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "error.hpp"

namespace roughcut {

/// Writes to standard output. Throws a `cannot_write` Error if that fails.
void print(std::string_view text);

/// "40 s", "12 min", "1.5 h".
std::string spoken_time(double seconds);

/// The line on standard error with which a run ends early.
void complain(const Error& error);

/// Notes and progress on standard error.
class Console {
 public:
  explicit Console(bool silent) : silent_(silent) {}

  void note(std::string_view text);
  /// Names the work that `progress` reports on, and restarts its clock.
  void begin(std::string task);
  /// Says that the work to come takes the run from one share of its whole time to another. From then on,
  /// `progress` tells of the whole run. Without it, all that is known is the time left in the task at hand.
  void plan(double from, double to) { planned_ = {from, to}; }
  /// Shows the share done and the time left, once a run has taken a few seconds. A terminal gets one
  /// line that is redrawn; a log gets whole lines, less and less often.
  void progress(double share_done);
  /// Wipes the redrawn line.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool silent_;
  bool drawn_ = false;
  std::string task_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point task_started_ = started_;
  std::optional<std::pair<double, double>> planned_;
  double run_share_ = 0;
  double next_report_ = 2;
};

}  // namespace roughcut
