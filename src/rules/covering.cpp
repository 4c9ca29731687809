#include "rules/covering.hpp"

#include <atomic>
#include <tuple>

#include "table/ranking.hpp"

namespace roughcut {
namespace {

/// The granules that hold a class, and which of them to cover.
struct Task {
  std::int32_t decision;
  std::vector<Row> granules;
  bool pure;
  bool mixed;
};

std::vector<Task> list_tasks(const Granules& granules, RuleKinds kinds) {
  const std::vector<std::int32_t>& classes = granules.entries.classes;
  std::vector<std::vector<Row>> holders(count_codes(classes));
  for (Row granule = 0; granule < granules.size(); ++granule) {
    for (Row row = granules.starts[granule]; row < granules.starts[granule + 1]; ++row) {
      holders[classes[row]].push_back(granule);
    }
  }
  std::vector<Task> tasks;
  for (std::size_t c = 0; c < holders.size(); ++c) {
    const auto decision = static_cast<std::int32_t>(c);
    if (kinds != RuleKinds::possible) tasks.push_back({decision, holders[c], true, false});
    if (kinds != RuleKinds::certain)
      tasks.push_back({decision, holders[c], kinds == RuleKinds::possible, true});
  }
  return tasks;
}

Goal goal_of(const Task& task, const Granules& granules, const RowIndex& index) {
  Goal goal{task.decision, BitSet(granules.counts.size()), index.all_rows()};
  for (const Row granule : task.granules) {
    const bool wanted = granules.is_pure(granule) ? task.pure : task.mixed;
    for (Row row = granules.starts[granule]; row < granules.starts[granule + 1]; ++row) {
      if (wanted) goal.wanted.insert(row);
      if (wanted || task.mixed) goal.forbidden.erase(row);
    }
  }
  return goal;
}

bool is_stronger(const Rule& a, const Rule& b) {
  const auto rank = [](const Rule& rule) {
    return std::tuple<bool, std::int32_t, std::size_t, std::size_t, const std::vector<Condition>&>(
        !rule.is_certain(), rule.decision, ~rule.support, rule.conditions.size(), rule.conditions);
  };
  return rank(a) < rank(b);
}

std::vector<Rule> needed_rules(Cover cover, const Goal& goal, const Granules& granules,
                               const RowIndex& index) {
  for (std::vector<Condition>& conditions : cover) std::sort(conditions.begin(), conditions.end());
  std::sort(cover.begin(), cover.end());
  cover.erase(std::unique(cover.begin(), cover.end()), cover.end());
  if (cover.empty()) return {};

  std::vector<std::uint32_t> coverers(granules.counts.size());
  std::vector<Rule> rules;
  for (std::vector<Condition>& conditions : cover) {
    Rule& rule = rules.emplace_back(Rule{std::move(conditions), goal.decision});
    index.for_each_match(rule.conditions, index.all_rows(), [&](Row row) {
      ++coverers[row];
      rule.matches += granules.counts[row];
      if (granules.entries.classes[row] == goal.decision) rule.support += granules.counts[row];
    });
  }
  std::sort(rules.rbegin(), rules.rend(), is_stronger);
  std::vector<Rule> needed;
  for (Rule& rule : rules) {
    if (index.any_match(rule.conditions, goal.wanted, [&](std::size_t row) { return coverers[row] == 1; })) {
      needed.push_back(std::move(rule));
    } else {
      index.for_each_match(rule.conditions, goal.wanted, [&](Row row) { --coverers[row]; });
    }
  }
  return needed;
}

void drop_needless(std::vector<Condition>& conditions, const RowIndex& index, const BitSet& forbidden) {
  constexpr std::size_t worth_halving = 32;
  if (conditions.size() < worth_halving) {
    for (auto place = conditions.begin(); place != conditions.end();) {
      const Condition dropped = *place;
      place = conditions.erase(place);
      if (index.any_match(conditions, forbidden)) place = conditions.insert(place, dropped) + 1;
    }
    return;
  }
  if (!index.any_match({}, forbidden)) return conditions.clear();
  // Each half has to turn away only the rows that the other lets through.
  std::vector<Condition> later(conditions.begin() + std::ssize(conditions) / 2, conditions.end());
  conditions.resize(conditions.size() - later.size());
  drop_needless(conditions, index, index.matches(later, forbidden));
  drop_needless(later, index, index.matches(conditions, forbidden));
  conditions.insert(conditions.end(), later.begin(), later.end());
}

}  // namespace

void drop_needless_conditions(std::vector<Condition>& conditions, const RowIndex& index, const Goal& goal) {
  drop_needless(conditions, index, goal.forbidden);
}

std::vector<Rule> cover_classes(const Granules& granules, const RowIndex& index, RuleKinds kinds,
                                bool in_parallel, const ShareDone& progress,
                                const std::function<Cover(const Goal&)>& cover) {
  const std::vector<Task> tasks = list_tasks(granules, kinds);
  std::vector<Rule> rules;
  std::atomic<std::size_t> covered = 0;
#pragma omp parallel for schedule(dynamic) if (in_parallel)
  for (const Task& task : tasks) {
    Goal goal = goal_of(task, granules, index);
    goal.report_covered = [&](Row row) {
      if (!progress || granules.entries.classes[row] != task.decision || ++covered % 64 != 0) return;
#pragma omp critical
      progress(static_cast<double>(covered) / static_cast<double>(granules.counts.size()));
    };
    std::vector<Rule> found = needed_rules(cover(goal), goal, granules, index);
#pragma omp critical
    rules.insert(rules.end(), std::move_iterator(found.begin()), std::move_iterator(found.end()));
  }
  std::sort(rules.begin(), rules.end(), is_stronger);
  return rules;
}

}  // namespace roughcut
