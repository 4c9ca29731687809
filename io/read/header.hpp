#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "read/question.hpp"
#include "read/sample.hpp"

namespace roughcut {

/// Which rows of a sample are what. Those before the header, or before the data if there is none, are titles;
/// those between the two are units or further rows of names.
struct TableStart {
  std::optional<std::size_t> header;
  std::size_t data = 0;
  /// For each column, whether it holds mostly numbers, dates or times.
  std::vector<bool> is_ordered;
  /// On rows that may as well be names as data. They are taken for names.
  std::vector<Question> questions = {};
};

TableStart find_table_start(const Sample& sample, const ReadSettings& settings);

}  // namespace roughcut
