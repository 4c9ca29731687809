#include "crisp/count_scorer.hpp"

namespace roughcut {
namespace {

BlockTerm::Kind kind_of(Measure measure) {
  switch (measure) {
    case Measure::entropy:
      return BlockTerm::Kind::entropy;
    case Measure::monotone_entropy:
      return BlockTerm::Kind::monotone_entropy;
    case Measure::dependency:
      return BlockTerm::Kind::dependency;
    default:
      return BlockTerm::Kind::conditional_entropy;
  }
}

}  // namespace

BlockTerm block_term(const CrispSettings& settings, std::size_t rows) {
  return {kind_of(settings.measure), static_cast<double>(rows), settings.precision};
}

CountScorer::CountScorer(BlockSums& sums, const CrispSettings& settings, int attributes, std::size_t rows)
    : sums_(sums),
      term_(block_term(settings, rows)),
      traits_(traits_of(settings.measure, attributes, rows, crisp_tolerance)),
      fewest_blocks_(settings.fewest_blocks) {
  // Splitting a block never raises its entropy, but a part of it can fall below the precision.
  traits_.monotone = settings.measure != Measure::dependency || settings.precision == 1;
  traits_.removals = true;
}

std::vector<Score> CountScorer::score(const Request& request) {
  std::vector<Score> scores;
  for (const ExactSum& sum : sums_.sum(term_, request)) scores.push_back({.value = sum.value() / term_.rows});
  if (fewest_blocks_ && scores.size() > 1 && !takes_out(request)) break_ties(request, scores);
  return scores;
}

// Counting blocks needs the rows that the measure has set aside, so it is done only where it decides.
void CountScorer::break_ties(const Request& request, std::vector<Score>& scores) {
  const auto [lowest, highest] = std::minmax_element(
      scores.begin(), scores.end(), [](const Score& a, const Score& b) { return a.value < b.value; });
  const double best = (traits_.higher_is_better ? highest : lowest)->value;
  Request tied{request.base, {}};
  std::vector<Score*> tied_scores;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (std::abs(scores[i].value - best) > crisp_tolerance) continue;
    tied.extensions.push_back(request.extensions[i]);
    tied_scores.push_back(&scores[i]);
  }
  if (tied_scores.size() < 2) return;
  tied.extensions.emplace_back();
  const std::vector<ExactSum> blocks = sums_.sum({BlockTerm::Kind::blocks}, tied);
  for (std::size_t i = 0; i < tied_scores.size(); ++i) {
    // An attribute that splits nothing would only be pruned again, so it comes last.
    const bool splits = blocks[i].value() > blocks.back().value();
    tied_scores[i]->tie_break = std::llround(splits ? blocks[i].value() : term_.rows + 1);
  }
}

}  // namespace roughcut
