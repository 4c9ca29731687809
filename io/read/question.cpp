#include "read/question.hpp"

#include <algorithm>
#include <set>

#include "read/scanner.hpp"

namespace roughcut {
namespace {

/// The options at the start of the message answer the others too.
constexpr std::size_t most_questions_explained = 40;

}  // namespace

std::string option_text(std::string_view name, std::string_view value) {
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '-';
  };
  const char joint = value.starts_with('-') ? '=' : ' ';
  if (!value.empty() && std::all_of(value.begin(), value.end(), is_plain))
    return fmt::format("--{}{}{}", name, joint, value);
  std::string quoted;
  for (const char c : value) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return fmt::format("--{}{}'{}'", name, joint, quoted);
}

void require_answers(const std::vector<LocatedQuestion>& questions) {
  if (questions.empty()) return;
  if (questions.size() == 1) throw Error(ExitCode::bad_data, "{}", questions[0].text);
  std::set<std::string_view> given;
  std::string options;
  std::string list;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (given.insert(questions[i].option).second) options += questions[i].option + ' ';
    if (i < most_questions_explained) list += fmt::format(" ({}) {}.", i + 1, questions[i].text);
  }
  if (questions.size() > most_questions_explained)
    list += fmt::format(" {} more follow.", questions.size() - most_questions_explained);
  throw Error(ExitCode::bad_data, "the table leaves {} questions; {}takes the first advice on each.{}",
              questions.size(), options, list);
}

}  // namespace roughcut
