#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "read/records.hpp"
#include "read/settings.hpp"

namespace roughcut {

struct SampleRow {
  std::vector<std::string> cells;
  /// Its bytes in the head, line end included.
  std::string_view text;
  std::uint64_t line;
};

/// The first rows of delimited text that hold anything.
struct Sample {
  Dialect dialect;
  std::vector<SampleRow> rows;
  /// The commonest number of cells, and how many rows have it.
  std::size_t width = 0;
  std::size_t regular_rows = 0;
};

/// The sample under the separator and quoting that suit the text best, of those that `settings` leave open.
Sample best_sample(std::string_view head, const ReadSettings& settings);

}  // namespace roughcut
