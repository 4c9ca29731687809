#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "error.hpp"

namespace roughcut {

/// A place where a file can be read in two ways. The reader goes on as if it had the first advice, so that
/// one message can list all of a file's questions.
struct Question {
  /// Counted as for a LineFault.
  std::uint64_t line;
  std::string cause;
  /// The first advice: an option as it would be typed.
  std::string option;
  /// What that option does, and the other answers.
  std::string effect;

  std::string text() const { return fmt::format("{}; {} {}", cause, option, effect); }
};

/// An option with its value, quoted for a shell where that is needed.
std::string option_text(std::string_view name, std::string_view value);

/// A question whose text names its file and line.
struct LocatedQuestion {
  std::string text;
  std::string option;
};

inline auto fields_of(LocatedQuestion& question) {
  auto& [text, option] = question;
  return std::tie(text, option);
}

/// Throws one `bad_data` Error for all of the questions, if there are any.
void require_answers(const std::vector<LocatedQuestion>& questions);

}  // namespace roughcut
