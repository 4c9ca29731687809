#pragma once

#include <span>
#include <vector>

#include "crisp/coded_table.hpp"
#include "rules/rule.hpp"

namespace roughcut {

/// What a row that no rule matches gets.
enum class Unmatched { nearest, majority, blank };

struct Prediction {
  /// `conflict`: rules of several classes matched.
  enum class Basis : std::int32_t { match, conflict, nearest, majority, none };

  /// -1 if there is none.
  std::int32_t decision = -1;
  /// The winning class's voter with the most support, or -1.
  std::int32_t rule = -1;
  Basis basis = Basis::none;
};

/// Of the rules that match a row, those of the highest confidence vote with their support, and the commoner
/// class wins a tie. `nearest` holds that vote on confidence times the share of conditions met, and falls
/// back on the commonest class. `class_rows` has each class's training rows. The table's classes are not
/// read.
std::vector<Prediction> predict(std::span<const Rule> rules, std::span<const std::size_t> class_rows,
                                const CodedTable& table, Unmatched unmatched);

}  // namespace roughcut
