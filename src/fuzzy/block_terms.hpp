#pragma once

#include <cstdint>
#include <vector>

#include "fuzzy/block_kernel.hpp"
#include "fuzzy/scoring.hpp"

namespace roughcut {

/// One query row's totals for one subset, read out of the kernel's fixed-point bins.
struct RowTotals {
  const std::int64_t* first_bin;
  std::size_t stride;
  double unit;

  double operator[](std::size_t bin) const { return static_cast<double>(first_bin[bin * stride]) * unit; }
};

/// Says what the kernel must gather for a measure, and turns that into a row's term.
class BlockMeasure {
 public:
  explicit BlockMeasure(const Scoring& scoring) : scoring_(scoring), shares_(class_shares(scoring.target)) {}

  Aggregate aggregate() const {
    if (scoring_.measure == Measure::monotone_entropy) return Aggregate::size_by_class;
    if (scoring_.measure == Measure::dependency) return lower_aggregate();
    return scoring_.has_fuzzy_target() ? Aggregate::size_and_shared : Aggregate::other_and_own;
  }
  /// Gives 1 minus the membership in the lower approximation.
  Aggregate lower_aggregate() const {
    return scoring_.has_fuzzy_target() ? Aggregate::nearest_unlike : Aggregate::nearest_other;
  }

  std::size_t bins(Aggregate kind) const {
    if (kind == Aggregate::size_by_class || kind == Aggregate::nearest_by_class) return scoring_.classes();
    return takes_maximum(kind) ? 1 : 2;
  }

  double term(std::uint32_t row, const RowTotals& totals) const {
    const auto rows = static_cast<double>(scoring_.rows());
    switch (scoring_.measure) {
      case Measure::entropy:
        return entropy_term(size_of(totals), rows);
      case Measure::conditional_entropy:
        return conditional_entropy_term(totals[1], size_of(totals));
      case Measure::dependency:
        return 1 - totals[0];
      case Measure::loo_entropy:
        return loo_entropy_term(totals[1], size_of(totals), shares_[row], scoring_.prior,
                                has_classmates_[row] != 0);
      default:
        double size = 0;
        for (std::size_t label = 0; label < scoring_.classes(); ++label) size += totals[label];
        double sum = 0;
        for (std::size_t label = 0; label < scoring_.classes(); ++label)
          sum += monotone_entropy_share(totals[label], size, rows);
        return sum;
    }
  }

 private:
  double size_of(const RowTotals& totals) const { return totals[0] + (has_fuzzy_target_ ? 0 : totals[1]); }

  const Scoring& scoring_;
  std::vector<double> shares_;
  std::vector<char> has_classmates_ = has_classmates(scoring_.target, scoring_.groups);
  bool has_fuzzy_target_ = scoring_.has_fuzzy_target();
};

}  // namespace roughcut
