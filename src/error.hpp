#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace roughcut {

/// The values of sysexits.h.
enum class ExitCode {
  usage = 64,
  bad_data = 65,
  no_input = 66,
  internal = 70,
  cannot_write = 73,
  unfinished = 75
};

/// A fault that the user can put right. Its message is all that they see.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  Error(ExitCode code, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), code_(code) {}

  ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

}  // namespace roughcut
