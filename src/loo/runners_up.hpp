#pragma once

#include <algorithm>
#include <set>
#include <utility>

#include "search/search.hpp"

namespace roughcut {

inline void offer_runner_up(Selection& selection, const RunnerUp& one) {
  if (one.gain >= one.pick_gain / 2) selection.runners_up.push_back(one);
}

/// For each pick that stayed, the best few that were never chosen.
inline void keep_useful_runners_up(Selection& selection) {
  constexpr std::size_t most_for_a_pick = 3;
  std::vector<RunnerUp> offered = std::exchange(selection.runners_up, {});
  std::stable_sort(offered.begin(), offered.end(),
                   [](const RunnerUp& a, const RunnerUp& b) { return a.gain > b.gain; });
  for (const Member& pick : selection.chosen) {
    std::set<int> passed;
    for (const Member& member : selection.chosen) passed.insert(member.attribute);
    for (const RunnerUp& one : offered) {
      if (one.pick == pick.attribute && passed.size() < selection.chosen.size() + most_for_a_pick &&
          passed.insert(one.attribute).second) {
        selection.runners_up.push_back(one);
      }
    }
  }
}

}  // namespace roughcut
