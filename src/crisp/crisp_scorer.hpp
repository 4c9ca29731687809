#pragma once

#include <optional>

#include "crisp/dealt_rows.hpp"
#include "crisp/row_terms.hpp"

namespace roughcut {

/// Every measure under Pawlak's relation, in time linear in the rows. Every call is collective.
class CrispScorer : public Scorer {
 public:
  /// `groups` has each row's group, coded from 0. If it is empty, each row is alone.
  CrispScorer(const Comm& comm, Shard shard, const CrispSettings& settings, Target target,
              std::vector<std::int32_t> groups);

  Traits traits() const override;
  std::vector<Score> score(const Request& request) override;
  /// Counting takes about as long as reading the table, and is done whole. Scores by rows come in slices.
  void advance(const Request& request, Bookmark& bookmark) override;

  /// On the coordinator, each row's block.
  Codes blocks_of(const Subset& subset);

 private:
  bool needs_rows(const Request& request) const;
  std::vector<Score> score_by_rows(const Request& request);

  const Comm& comm_;
  CrispSettings settings_;
  Target target_;
  std::vector<std::int32_t> groups_;
  DealtRows rows_;
  CountScorer counts_;
  std::optional<RowTerms> row_terms_;
};

}  // namespace roughcut
