#include "search/weak_columns.hpp"

#include "search/runners_up.hpp"

namespace roughcut {
namespace {

/// The share of false finds that score tests allow: among attributes taken as relevant, and among weak picks.
constexpr double relevance_level = 0.02;
constexpr double weak_level = 0.01;

/// The p-value that makes this many finds, much as by Benjamini and Hochberg. The first needs more.
double p_limit(double level, std::size_t finds, std::size_t attributes) {
  return level * (static_cast<double>(finds) - 0.75) / static_cast<double>(attributes);
}

}  // namespace

std::vector<bool> find_relevant(AdditiveModel& additive) {
  const std::vector<AdditiveModel::Evidence> alone = additive.test();
  std::vector<double> p_values;
  p_values.reserve(alone.size());
  for (const auto& evidence : alone) p_values.push_back(evidence.p_value);
  std::sort(p_values.begin(), p_values.end());
  std::size_t finds = alone.size();
  while (finds > 0 && p_values[finds - 1] >= p_limit(relevance_level, finds, alone.size())) --finds;
  std::vector<bool> relevant(alone.size());
  for (std::size_t a = 0; a < alone.size(); ++a)
    relevant[a] = alone[a].p_value < p_limit(relevance_level, finds, alone.size());
  return relevant;
}

bool add_weak_columns(Walk& walk, AdditiveModel& additive, const std::vector<bool>& relevant) {
  Selection& selection = walk.selection;
  const std::size_t before = selection.chosen.size();
  for (const Member& member : selection.chosen) additive.add(member.attribute);
  while (walk.room() > 0) {
    walk.settings.announce("testing for weak columns");
    const std::vector<AdditiveModel::Evidence> all = additive.test();
    const double limit = p_limit(weak_level, selection.chosen.size() + 1, all.size());
    // A look-alike of a chosen column can win back what the model fits worse than the relation does.
    const double misfit = additive.entropy() - selection.value;
    const auto gain_of = [&](int a) {
      return all[a].p_value < limit || (relevant[a] && all[a].gain > misfit) ? all[a].gain : 0;
    };
    int best = 0;
    for (int a = 1; a < walk.traits.attributes; ++a) {
      if (gain_of(a) > gain_of(best)) best = a;
    }
    if (!walk.beats_threshold(gain_of(best))) break;
    for (int a = 0; a < walk.traits.attributes; ++a)
      offer_runner_up(selection, {best, a, gain_of(a), gain_of(best)});
    additive.add(best, all[best].curved);
    Step& step = walk.add({best, 0}, selection.value);
    step.gain = gain_of(best);
    step.note = "weak, additive";
  }
  return selection.chosen.size() > before;
}

}  // namespace roughcut
