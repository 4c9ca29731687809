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

/// Writes /state of an open result file, as docs/contexts.md lays it out.
void write_state(std::int64_t file, const State& state);

/// Throws a `bad_data` Error for a result of another kind, or a damaged one.
State read_state(const std::string& path);

}  // namespace roughcut::formal
