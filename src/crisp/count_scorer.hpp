#pragma once

#include "crisp/block_sums.hpp"
#include "fuzzy/measure.hpp"

namespace roughcut {

inline constexpr double crisp_tolerance = 1e-9;

struct CrispSettings {
  Measure measure = Measure::conditional_entropy;
  /// Ziarko's β, above 0.5, for `dependency`.
  double precision = 1;
  /// μ, for `loo_entropy`.
  double prior = 0.01;
  /// Whether, of the best candidates, the one that makes the fewest blocks wins.
  bool fewest_blocks = false;
};

BlockTerm block_term(const CrispSettings& settings, std::size_t rows);

/// The measures that need only each block's class counts: all but `loo_entropy`, and with no standard errors.
class CountScorer : public Scorer {
 public:
  /// `rows` are those of the whole table.
  CountScorer(BlockSums& sums, const CrispSettings& settings, int attributes, std::size_t rows);

  Traits traits() const override { return traits_; }
  std::vector<Score> score(const Request& request) override;

 private:
  void break_ties(const Request& request, std::vector<Score>& scores);

  BlockSums& sums_;
  BlockTerm term_;
  Traits traits_;
  bool fewest_blocks_;
};

}  // namespace roughcut
