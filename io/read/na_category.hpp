#pragma once

#include <span>
#include <string_view>

#include "read/typing.hpp"

namespace roughcut {

/// NA marks a gap, but also names North America and Namibia. For a column of categories whose first NA is at
/// `line`, this notes the doubt if the other `levels` look like such names. Of the target, which would lose
/// rows, it asks.
void remark_on_na(std::uint64_t line, std::span<const std::string_view> levels, const TypingRules& rules,
                  Remarks& remarks);

}  // namespace roughcut
