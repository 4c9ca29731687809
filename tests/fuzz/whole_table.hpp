#pragma once

#include <cstdlib>
#include <string>

#include "read/settings.hpp"

namespace roughcut::fuzz {

inline void require(bool holds) {
  if (!holds) std::abort();
}

/// Reads a text in one chunk and in tiny ones, and aborts unless both give one table of valid cells or both
/// are refused.
void check_table(const std::string& text, const ReadSettings& settings);

}  // namespace roughcut::fuzz
