#include "text/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "text/words.hpp"

namespace roughcut {

std::string spoken_time(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 5400) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(ExitCode::cannot_write, "cannot write to standard output: {}", std::strerror(errno));
  }
}

void complain(const Error& error) {
  const char* label = error.code() == ExitCode::unfinished ? "" : "error: ";
  std::fputs(fmt::format("roughcut: {}{}\n", label, printable(error.what())).c_str(), stderr);
}

void Console::note(std::string_view text) {
  clear();
  if (!silent_) std::fputs(fmt::format("roughcut: {}\n", printable(text)).c_str(), stderr);
}

void Console::begin(std::string task) {
  task_ = std::move(task);
  task_started_ = Clock::now();
}

void Console::progress(double share_done) {
  const auto since = [](Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  };
  const double elapsed = since(started_);
  if (planned_) run_share_ = std::max(run_share_, std::lerp(planned_->first, planned_->second, share_done));
  if (silent_ || elapsed < next_report_ || (planned_ ? run_share_ : share_done) >= 1) return;
  std::string line = fmt::format("[{}] {}", spoken_time(elapsed), printable(task_));
  if (run_share_ > 0) {
    line += fmt::format(": {:.0f}% of the run, about {} left", 100 * run_share_,
                        spoken_time(elapsed * (1 - run_share_) / run_share_));
  } else if (share_done > 0) {
    const double left = since(task_started_) * (1 - share_done) / share_done;
    line +=
        fmt::format(": {:.0f}% of this step, which needs about {} more", 100 * share_done, spoken_time(left));
  }
  // Standard error, because mpirun makes standard output look like a terminal.
  drawn_ = isatty(STDERR_FILENO) != 0;
  std::fputs((drawn_ ? "\r\x1b[K" + line : line + '\n').c_str(), stderr);
  next_report_ = elapsed + (drawn_ ? 0.2 : std::clamp(elapsed / 4, 2.0, 300.0));
}

void Console::clear() {
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace roughcut
