#pragma once

#include <map>
#include <set>

#include "loo/score_tests.hpp"

namespace roughcut {

/// What the score tests say of each attribute alone, and of which attributes resemble which.
class Relevance {
 public:
  explicit Relevance(const ScoreTests& tests);

  const std::vector<int>& leaks() const { return alone_.leaks; }
  const std::set<int>& barred() const { return barred_; }
  double p_value(int attribute) const { return alone_.p_values[attribute]; }
  bool is_relevant(int attribute) const { return p_value(attribute) < relevant_below_; }
  const std::vector<int>& near_copies_of(int attribute);

  /// For each attribute, whether its own tie to the target stands out among the unused ones, and cannot be
  /// owed to its being a near copy of a chosen one.
  std::vector<bool> known_to_tell(const Subset& chosen);

 private:
  const ScoreTests& tests_;
  Findings alone_;
  double relevant_below_;
  std::set<int> barred_;
  std::map<int, std::vector<int>> near_copies_;
};

}  // namespace roughcut
