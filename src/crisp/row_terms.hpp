#pragma once

#include "crisp/count_scorer.hpp"
#include "table/target.hpp"

namespace roughcut {

/// Each row's term under a crisp relation, for what class counts cannot give: leaving out a row's group,
/// a continuous target, and standard errors. Time is linear in the rows.
class RowTerms {
 public:
  /// `groups` has each row's group, coded from 0. If it is empty, each row is alone.
  RowTerms(const CrispSettings& settings, const Target& target, std::span<const std::int32_t> groups);

  /// Whether even a score with no standard error needs the rows.
  static bool are_needed(Measure measure, const Target& target);

  /// `blocks` has each row's block.
  std::vector<double> terms(const Codes& blocks) const;

 private:
  /// A row's block's size, and the sum over that block of the target's similarity to the row.
  struct Sums {
    double size = 0;
    double own = 0;
  };

  /// Adds each row's sums within its block to `sums`, times `sign`.
  void add_sums(const Partition& partition, double sign, std::vector<Sums>& sums) const;
  void add_rank_similarities(BlockRows block, double sign, std::vector<Sums>& sums) const;
  void set_block_terms(BlockRows block, std::vector<double>& terms) const;

  CrispSettings settings_;
  std::vector<std::int32_t> classes_;
  /// A continuous target's mid-ranks times 4: whole numbers, in which its triangle is `rows` wide.
  std::vector<std::int64_t> ranks_;
  /// What a row's similarity to itself counts as in `Sums::own`, which is thus whole, and subtracts exactly.
  double unit_ = 1;
  /// Empty if each row is alone.
  Codes groups_;
  /// In order of the target.
  Partition whole_;
  std::vector<Sums> whole_sums_;
  std::vector<char> has_classmates_;
};

}  // namespace roughcut
