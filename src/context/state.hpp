#pragma once

#include <cstdint>

#include "context/scaled_table.hpp"

namespace roughcut::formal {

/// All that an update needs of an earlier result.
struct State {
  ScaledTable table;
  /// Each object's conflicts under all attributes.
  std::vector<std::int64_t> conflicts;
  std::vector<int> selected;
  std::vector<int> required;
  /// False if --count cut the selection short of a reduct.
  bool is_sufficient = true;
};

}  // namespace roughcut::formal
