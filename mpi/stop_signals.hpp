#pragma once

#include <atomic>
#include <csignal>

namespace roughcut {

/// The last signal that asked this process to stop, or 0.
inline std::atomic<int> stop_signal = 0;

/// From now on the signal only sets `stop_signal`. A second Ctrl-C still kills.
inline void note_signal(int number) {
  struct sigaction action = {};
  action.sa_handler = [](int caught) { stop_signal = caught; };
  action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
  sigaction(number, &action, nullptr);
}

}  // namespace roughcut
