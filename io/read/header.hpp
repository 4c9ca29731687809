#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "read/sample.hpp"

namespace roughcut {

/// Which rows of a sample are what. Those before the header, or before the data if there is none, are titles;
/// those between the two are units.
struct TableStart {
  std::optional<std::size_t> header;
  std::size_t data = 0;
  /// For each column, whether it holds mostly numbers, dates or times.
  std::vector<bool> is_ordered;
};

/// Throws LineFault if the first row may as well be names as data.
TableStart find_table_start(const Sample& sample, const ReadSettings& settings);

}  // namespace roughcut
