#pragma once

#include <vector>

#include "fuzzy/gain_sums.hpp"
#include "fuzzy/hierarchy.hpp"
#include "fuzzy/scoring.hpp"

namespace roughcut {

/// Measures of closed relations in double precision, in near-linear time. Not for a fuzzy target.
class HierarchyMeasure {
 public:
  explicit HierarchyMeasure(const Scoring& scoring);

  std::vector<double> terms(Hierarchy hierarchy) const;
  /// The gain and its error are filled in if there are `base_terms`.
  Score score(const std::vector<double>& row_terms, const std::vector<double>& base_terms) const;
  RowReport report(Hierarchy hierarchy) const;

 private:
  const Scoring& scoring_;
  std::vector<double> shares_;
  std::vector<char> has_classmates_ = has_classmates(scoring_.target, scoring_.groups);
  std::vector<std::size_t> group_rows_;
  GroupSizes group_sizes_;
};

}  // namespace roughcut
