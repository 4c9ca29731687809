#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "search/walk.hpp"

namespace roughcut {
namespace {

/// A trial for each attribute, from the worst single score to the best, and by column among ties.
std::vector<Trial> trials_from_worst(Walk& walk) {
  const std::vector<Score> singles = walk.try_extensions(walk.unused());
  std::vector<Trial> trials;
  trials.reserve(singles.size());
  for (int attribute = 0; attribute < walk.traits.attributes; ++attribute) {
    trials.push_back({attribute, singles[attribute].value, std::nullopt, true});
  }
  const auto lead = [&](const Trial& a, const Trial& b) {
    return walk.advantage(a.single_score, b.single_score);
  };
  std::sort(trials.begin(), trials.end(), [&](const Trial& a, const Trial& b) { return lead(b, a) > 0; });
  for (auto first = trials.begin(); first != trials.end();) {
    const auto end = std::find_if(first, trials.end(),
                                  [&](const Trial& t) { return lead(t, *first) > walk.traits.tolerance; });
    std::sort(first, end, [](const Trial& a, const Trial& b) { return a.attribute < b.attribute; });
    first = end;
  }
  return trials;
}

}  // namespace

// Improved CEBARKNC (Zhou and Ma): one pass, each attribute's significance taken against all attributes.
void eliminate(Walk& walk) {
  Selection& selection = walk.selection;
  std::vector<Trial>& trials = selection.trials = trials_from_worst(walk);
  selection.chosen = walk.all_attributes();

  std::vector<Trial*> turns;
  Subset untried;
  for (Trial& trial : trials) {
    if (walk.is_required(trial.attribute)) continue;
    turns.push_back(&trial);
    untried.push_back({trial.attribute});
  }
  // Every request is the kept attributes and a tail of `untried`, so an engine can store the tails'
  // relations.
  Subset kept = walk.settings.required;
  walk.settings.announce("scoring all attributes");
  const double full = walk.scorer.score({kept, {untried}}).front().value;
  selection.full_value = selection.value = full;
  selection.stop =
      fmt::format("every attribute was tried once against the threshold {:g}", walk.settings.threshold);

  for (std::size_t turn = 0; turn < turns.size();) {
    // Later turns are scored as if those before them end in removal, and thrown away if one does not.
    std::vector<Subset> tails;
    const std::size_t end = std::min(turns.size(), turn + walk.scorer.traits().lookahead);
    for (std::size_t next = turn; next < end; ++next) {
      tails.emplace_back(untried.begin() + static_cast<std::ptrdiff_t>(next) + 1, untried.end());
    }
    walk.settings.announce(fmt::format("trying attribute {} of {}", turn + 1, turns.size()));
    for (const Score& score : walk.scorer.score({kept, tails})) {
      if (walk.settings.count && !walk.over_count()) {
        selection.stop = fmt::format("reached the count of {}", *walk.settings.count);
        return;
      }
      Trial& trial = *turns[turn++];
      trial.significance = std::abs(score.value - full);
      trial.kept = walk.beats_threshold(*trial.significance);
      if (trial.kept) {
        kept.push_back({trial.attribute});
        break;
      }
      walk.remove(trial.attribute, score.value);
    }
  }
  walk.trim_to_count();
}

}  // namespace roughcut
