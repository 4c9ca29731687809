#pragma once

#include <fmt/format.h>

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

/// Says that an option takes a number from `least` to `most`, and not this.
template <class Number, class Value>
Error out_of_range(std::string_view option, Number least, Number most, const Value& value) {
  return {ExitCode::usage,
          "--{} takes a {} from {} to {}, not '{}'",
          option,
          std::is_integral_v<Number> ? "whole number" : "number",
          least,
          most,
          value};
}

template <class Value, class Number>
void check_range(std::string_view option, Value value, Number least, Number most) {
  if (!(value >= static_cast<Value>(least) && value <= static_cast<Value>(most)))
    throw out_of_range(option, least, most, value);
}

}  // namespace roughcut
