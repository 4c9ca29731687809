#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace roughcut {

/// A word for yes, and the word for no that goes with it, in lower case.
struct YesNo {
  std::string_view yes;
  std::string_view no;
};

/// Every such pair. The order lets each user take one stretch: letters are too easily something else for a
/// formal context, and a cross is no other spelling of yes.
inline constexpr std::array<YesNo, 6> yes_no_words{
    {{"t", "f"}, {"y", "n"}, {"1", "0"}, {"yes", "no"}, {"true", "false"}, {"x", "."}}};

/// What a word in lower case says, if it is in one of the pairs.
inline std::optional<bool> answer_in(std::string_view word, std::span<const YesNo> pairs = yes_no_words) {
  for (const YesNo& pair : pairs) {
    if (word == pair.yes || word == pair.no) return word == pair.yes;
  }
  return std::nullopt;
}

}  // namespace roughcut
