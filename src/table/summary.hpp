#pragma once

#include <string>
#include <utility>
#include <vector>

#include "table/target.hpp"

namespace roughcut {

/// What every result says of its table, and of what cleaning made of that.
struct TableSummary {
  std::size_t input_rows = 0;
  std::size_t input_columns = 0;
  std::string target = {};
  TargetType target_type = TargetType::none;
  /// 0 unless the target is of classes.
  std::size_t classes = 0;
  /// The rows that were used.
  std::size_t rows = 0;
  std::size_t rows_without_target = 0;
  std::size_t rows_too_gappy = 0;
  std::size_t filled_cells = 0;
  /// The attributes that there were to choose from.
  std::size_t candidates = 0;
  /// Each column that was left out, and why.
  std::vector<std::pair<std::string, std::string>> dropped = {};
  /// What else the user should know.
  std::vector<std::string> notes = {};
};

}  // namespace roughcut
