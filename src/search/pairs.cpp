#include "search/pairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace roughcut {
namespace {

/// The work that screening pairs may take, in pairs of rows: about a second and a half of one core.
constexpr double pair_budget = 2e10;
/// What turning a row's sums into a term costs, in the same unit.
constexpr double term_cost = 400;
constexpr double fewest_pair_terms = 320'000;
constexpr std::size_t smallest_sample = 64;
constexpr std::size_t pairs_confirmed = 16;
constexpr std::size_t pairs_at_once = 1 << 14;

/// The unused attributes' pairs, as many as `most`. Those that do best alone get all their partners first.
std::vector<std::pair<int, int>> list_pairs(const Walk& walk, const std::vector<double>& single_gains,
                                            std::size_t most) {
  std::vector<int> unused;
  for (const Subset& single : walk.unused()) unused.push_back(single.front().attribute);
  if (most < walk.selection.pairs_possible) {
    std::stable_sort(unused.begin(), unused.end(),
                     [&](int a, int b) { return single_gains[a] > single_gains[b]; });
  }
  std::vector<std::pair<int, int>> pairs;
  for (std::size_t a = 0; a < unused.size(); ++a) {
    for (std::size_t b = a + 1; b < unused.size() && pairs.size() < most; ++b)
      pairs.emplace_back(unused[a], unused[b]);
  }
  return pairs;
}

}  // namespace

std::vector<Subset> screen_pairs(Walk& walk, const std::vector<double>& single_gains) {
  const std::size_t unused = walk.traits.attributes - walk.selection.chosen.size();
  walk.selection.pairs_possible = unused * (unused - 1) / 2;
  const auto rows = static_cast<double>(walk.traits.rows);
  // On a tall table the fixed budget would cover next to nothing.
  const auto row_terms =
      static_cast<std::size_t>(std::max(pair_budget / (rows + term_cost), fewest_pair_terms));
  const std::size_t sample = std::min(
      walk.traits.rows, smallest_sample * std::max<std::size_t>(1, row_terms / walk.selection.pairs_possible /
                                                                       smallest_sample));
  const std::vector<std::pair<int, int>> pairs = list_pairs(walk, single_gains, row_terms / sample);
  walk.selection.pairs_covered = pairs.size();

  std::vector<double> promise;
  for (std::size_t first = 0; first < pairs.size(); first += pairs_at_once) {
    Request request{
        .base = walk.selection.chosen, .extensions = {}, .with_errors = true, .sample_rows = sample};
    for (std::size_t i = first; i < std::min(pairs.size(), first + pairs_at_once); ++i) {
      request.extensions.push_back({{pairs[i].first}, {pairs[i].second}});
    }
    walk.settings.announce(fmt::format("screening pairs {} to {} of {}", first + 1,
                                       first + request.extensions.size(), pairs.size()));
    for (const Score& score : walk.scorer.score(request)) promise.push_back(score.gain - score.gain_error);
  }
  std::vector<std::size_t> best(pairs.size());
  std::iota(best.begin(), best.end(), 0U);
  std::stable_sort(best.begin(), best.end(),
                   [&](std::size_t a, std::size_t b) { return promise[a] > promise[b]; });
  std::vector<Subset> moves;
  for (std::size_t i = 0; i < std::min(best.size(), pairs_confirmed); ++i) {
    const auto [a, b] = pairs[best[i]];
    moves.push_back({{std::min(a, b)}, {std::max(a, b)}});
  }
  std::sort(moves.begin(), moves.end());
  return moves;
}

}  // namespace roughcut
