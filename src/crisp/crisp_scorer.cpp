#include "crisp/crisp_scorer.hpp"

#include <numeric>

#include "fuzzy/gain_sums.hpp"
#include "table/ranking.hpp"

namespace roughcut {

/// On one core, for scores by rows.
constexpr std::size_t cells_a_second = 10'000'000;

CrispScorer::CrispScorer(const Comm& comm, Shard shard, const CrispSettings& settings, Target target,
                         std::vector<std::int32_t> groups)
    : comm_(comm),
      settings_(settings),
      target_(std::move(target)),
      groups_(std::move(groups)),
      rows_(comm, std::move(shard)),
      counts_(rows_, settings, rows_.attributes(), rows_.rows()) {
  if (groups_.empty()) {
    groups_.resize(rows_.rows());
    std::iota(groups_.begin(), groups_.end(), 0);
  }
}

Scorer::Traits CrispScorer::traits() const {
  if (!RowTerms::are_needed(settings_.measure, target_)) return counts_.traits();
  Traits traits = traits_of(settings_.measure, rows_.attributes(), rows_.rows(), crisp_tolerance);
  traits.removals = true;
  return traits;
}

std::vector<Score> CrispScorer::score(const Request& request) {
  return needs_rows(request) ? score_by_rows(request) : counts_.score(request);
}

void CrispScorer::advance(const Request& request, Bookmark& bookmark) {
  if (!needs_rows(request)) return Scorer::advance(request, bookmark);
  // Enough for each core to repay the work on the base, which every slice does again.
  const std::size_t each = std::max<std::size_t>(8, cells_a_second / rows_.rows());
  const Request slice = request.part(bookmark.scores.size(), each * comm_.most_threads() * comm_.size());
  for (const Score& score : score_by_rows(slice)) bookmark.scores.push_back(score);
}

bool CrispScorer::needs_rows(const Request& request) const {
  return request.with_errors || RowTerms::are_needed(settings_.measure, target_);
}

std::vector<Score> CrispScorer::score_by_rows(const Request& request) {
  const RowTerms& row_terms = row_terms_ ? *row_terms_ : row_terms_.emplace(settings_, target_, groups_);
  std::vector<std::size_t> sizes(count_codes(groups_));
  for (const std::int32_t group : groups_) ++sizes[group];
  GroupSizes all;
  for (const std::size_t size : sizes) all.add(size);

  std::vector<double> before;
  if (request.with_errors) {
    rows_.for_each_partition({request.base, std::vector<Subset>(comm_.size())},
                             [&](std::size_t, const Codes& blocks) { before = row_terms.terms(blocks); });
  }
  std::vector<GainSums> all_sums(request.extensions.size());
  rows_.for_each_partition(request, [&](std::size_t i, const Codes& blocks) {
    const std::vector<double> terms = row_terms.terms(blocks);
    GainSums own_sums;
    for (const double term : terms) own_sums.terms.add(term);
    if (request.with_errors) {
      std::vector<double> gains(sizes.size());
      for (std::size_t row = 0; row < terms.size(); ++row) gains[groups_[row]] += before[row] - terms[row];
      for (std::size_t group = 0; group < gains.size(); ++group)
        own_sums.add_group(gains[group], sizes[group], all);
    }
    all_sums[i] = own_sums;
  });
  comm_.sum(as_sums(all_sums));
  std::vector<Score> scores;
  scores.reserve(all_sums.size());
  for (const GainSums& own_sums : all_sums) scores.push_back(own_sums.score(all));
  return scores;
}

Codes CrispScorer::blocks_of(const Subset& subset) {
  Codes found;
  rows_.for_each_partition({subset, {Subset{}}}, [&](std::size_t, const Codes& blocks) { found = blocks; });
  return found;
}

}  // namespace roughcut
