#include "filters/filters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace roughcut {
namespace {

/// What a forward filter picks when no count is given.
constexpr std::size_t usual_count = 10;

constexpr const char* count_reached = "the count was reached";

void add_step(Selection& selection, int attribute, double score, const FilterSettings& settings,
              bool past_rule) {
  const bool is_required = selection.chosen.size() < settings.required.size();
  selection.steps.push_back(
      {is_required ? Action::require : Action::add, attribute, 1, score, score, past_rule && !is_required});
  selection.chosen.push_back({attribute});
  selection.value = score;
}

/// Brings the scores of the attributes `left` up to date after a pick, which is the `picks`th. `sums` is a
/// number for each attribute, from 0, that is kept from call to call.
using Rescore = std::function<void(int picked, std::size_t picks, std::span<const int> left,
                                   std::vector<double>& scores, std::vector<double>& sums)>;

enum class AtZero { go_on, stop };

Filtered pick_forward(const InformationTable& table, std::vector<double> relevance, AtZero at_zero,
                      const FilterSettings& settings, const Rescore& rescore) {
  Filtered result(std::move(relevance));
  Selection& selection = result.selection;
  std::vector<double>& scores = result.scores;
  std::vector<int> left = all_attributes(table);
  const std::size_t count =
      settings.count.value_or(std::min(left.size(), std::max(usual_count, settings.required.size())));
  selection.stop = settings.count         ? count_reached
                   : count == left.size() ? "no attribute is left"
                                          : fmt::format("{} were picked; --count sets how many", count);
  settings.announce("picking attributes");
  const auto is_past_rule = [&](std::size_t turn, int attribute) {
    return turn >= settings.required.size() && at_zero == AtZero::stop &&
           scores[attribute] <= filter_tolerance;
  };
  std::vector<int> picks;
  std::vector<double> sums(scores.size());
  const auto pick = [&] {
    if (picks.size() == count) return false;
    if (!picks.empty()) {
      if (!settings.count && is_past_rule(picks.size() - 1, picks.back())) return false;
      rescore(picks.back(), picks.size(), left, scores, sums);
    }
    int best = left.front();
    for (const int attribute : left) {
      if (scores[attribute] > scores[best] + filter_tolerance) best = attribute;
    }
    if (picks.size() < settings.required.size()) best = settings.required[picks.size()].attribute;
    picks.push_back(best);
    std::erase(left, best);
    settings.progress(static_cast<double>(picks.size()) / static_cast<double>(count));
    return true;
  };
  table.run.repeat("picks", Digest().with(scores), pick, picks, left, scores, sums);
  for (const int attribute : picks) {
    const bool past_rule = is_past_rule(selection.chosen.size(), attribute);
    if (past_rule && !settings.count) {
      selection.stop = "no other attribute scores above 0";
    } else {
      add_step(selection, attribute, scores[attribute], settings, past_rule);
    }
  }
  return result;
}

/// I(a; target | given) for each of the attributes.
std::vector<double> information_given(InformationTable& table, const Counted& target, int given,
                                      std::span<const int> attributes) {
  std::vector<double> bits = table.information(table.join(table[given], target), attributes);
  const std::vector<double> shared = table.information(table[given], attributes);
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = std::max(0.0, bits[i] - shared[i]);
  return bits;
}

}  // namespace

void Filtered::select(const std::vector<int>& qualify, const FilterSettings& settings,
                      const std::string& stop) {
  const std::size_t most = settings.count.value_or(scores.size());
  std::vector<bool> is_chosen(scores.size());
  const auto offer = [&](int attribute, bool past_rule) {
    if (is_chosen[attribute] || selection.chosen.size() == most) return;
    is_chosen[attribute] = true;
    add_step(selection, attribute, scores[attribute], settings, past_rule);
  };
  for (const Member& member : settings.required) offer(member.attribute, false);
  for (const int attribute : qualify) offer(attribute, false);
  selection.stop = settings.count ? count_reached : stop;
  if (!settings.count) return;
  std::vector<int> all(scores.size());
  std::iota(all.begin(), all.end(), 0);
  for (const int attribute : best_first(all, scores, {})) offer(attribute, true);
}

std::vector<int> all_attributes(const InformationTable& table) {
  std::vector<int> all(table.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<int> best_first(const std::vector<int>& attributes, const std::vector<double>& scores,
                            const Subset& required) {
  std::vector<int> order;
  for (const Member& member : required) order.push_back(member.attribute);
  std::vector<int> fixed = order;
  std::sort(fixed.begin(), fixed.end());
  // Rounded, so that scores that differ only in their last bits tie.
  std::vector<std::pair<double, int>> keys;
  for (const int attribute : attributes) {
    if (!std::binary_search(fixed.begin(), fixed.end(), attribute))
      keys.emplace_back(-std::round(scores[attribute] / filter_tolerance), attribute);
  }
  std::sort(keys.begin(), keys.end());
  for (const auto& key : keys) order.push_back(key.second);
  return order;
}

std::vector<double> sum_over_pairs(InformationTable& table, std::span<const int> attributes,
                                   PairMeasure measure, const std::function<void(double)>& progress) {
  std::vector<double> sums(attributes.size());
  std::size_t i = 0;
  const auto add_pairs = [&] {
    if (i + 1 >= attributes.size()) return false;
    ++i;
    const Counted& one = table[attributes[i]];
    const std::vector<double> values = measure == PairMeasure::information
                                           ? table.information(one, attributes.first(i))
                                           : table.uncertainty(one, attributes.first(i));
    sums[i] = std::accumulate(values.begin(), values.end(), 0.0);
    for (std::size_t j = 0; j < i; ++j) sums[j] += values[j];
    progress(std::pow(static_cast<double>(i) / static_cast<double>(attributes.size()), 2));
    return true;
  };
  table.run.repeat("pairs", Digest().with(attributes, measure), add_pairs, i, sums);
  return sums;
}

Filtered mrmr(InformationTable& table, const Counted& target, const FilterSettings& settings) {
  const std::vector<double> relevance = table.information(target, all_attributes(table));
  const Rescore rescore = [&](int picked, std::size_t picks, auto left, auto& scores, auto& redundancy) {
    const std::vector<double> shared = table.information(table[picked], left);
    for (std::size_t i = 0; i < left.size(); ++i) {
      redundancy[left[i]] += shared[i];
      scores[left[i]] = relevance[left[i]] - redundancy[left[i]] / static_cast<double>(picks);
    }
  };
  return pick_forward(table, relevance, AtZero::go_on, settings, rescore);
}

Filtered jmi(InformationTable& table, const Counted& target, const FilterSettings& settings) {
  const std::vector<double> relevance = table.information(target, all_attributes(table));
  const Rescore rescore = [&](int picked, std::size_t picks, auto left, auto& scores, auto&) {
    const std::vector<double> added = information_given(table, target, picked, left);
    for (std::size_t i = 0; i < left.size(); ++i) {
      scores[left[i]] = (picks == 1 ? 0 : scores[left[i]]) + relevance[picked] + added[i];
    }
  };
  return pick_forward(table, relevance, AtZero::go_on, settings, rescore);
}

Filtered cmim(InformationTable& table, const Counted& target, const FilterSettings& settings) {
  const Rescore rescore = [&](int picked, std::size_t, auto left, auto& scores, auto&) {
    const std::vector<double> added = information_given(table, target, picked, left);
    for (std::size_t i = 0; i < left.size(); ++i) scores[left[i]] = std::min(scores[left[i]], added[i]);
  };
  return pick_forward(table, table.information(target, all_attributes(table)), AtZero::stop, settings,
                      rescore);
}

Filtered fcbf(InformationTable& table, const Counted& target, double delta, const FilterSettings& settings) {
  std::vector<int> kept = all_attributes(table);
  Filtered result(table.uncertainty(target, kept));
  std::erase_if(kept, [&](int attribute) { return result.scores[attribute] <= delta + filter_tolerance; });
  kept = best_first(kept, result.scores, settings.required);
  settings.announce("removing redundant attributes");
  std::size_t turn = 0;
  const auto remove_covered = [&] {
    if (turn == kept.size()) return false;
    const auto later = std::span(kept).subspan(std::max(turn + 1, settings.required.size()));
    const std::vector<double> shared = table.uncertainty(table[kept[turn]], later);
    for (std::size_t i = 0; i < later.size(); ++i) {
      if (shared[i] >= result.scores[later[i]] - filter_tolerance) result.covered_by[later[i]] = kept[turn];
    }
    std::erase_if(kept, [&](int attribute) { return result.covered_by[attribute] != nobody; });
    settings.progress(static_cast<double>(++turn) / static_cast<double>(kept.size()));
    return true;
  };
  table.run.repeat("cover", Digest().with(kept), remove_covered, turn, kept, result.covered_by);
  result.select(kept, settings,
                kept.empty() ? fmt::format("no attribute's SU with the target is above {:g}", delta)
                             : "every other attribute is irrelevant or redundant");
  return result;
}

Filtered ufs_mi(InformationTable& table, const FilterSettings& settings) {
  settings.announce("comparing all pairs of attributes");
  std::vector<double> relevance =
      sum_over_pairs(table, all_attributes(table), PairMeasure::information, settings.progress);
  for (int a = 0; a < table.size(); ++a) relevance[a] = (relevance[a] + table.entropy(a)) / table.size();
  const Rescore rescore = [&](int picked, std::size_t, auto left, auto& scores, auto&) {
    if (table.entropy(picked) == 0) return;
    const std::vector<double> shared = table.information(table[picked], left);
    for (std::size_t i = 0; i < left.size(); ++i) {
      const double redundancy = shared[i] / table.entropy(picked) * relevance[picked];
      scores[left[i]] = std::min(scores[left[i]], relevance[left[i]] - redundancy);
    }
  };
  return pick_forward(table, relevance, AtZero::stop, settings, rescore);
}

}  // namespace roughcut
