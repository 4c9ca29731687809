#include <gtest/gtest.h>

#include <map>

#include "reference/crisp.hpp"
#include "rules/learners.hpp"
#include "rules/matching.hpp"

namespace roughcut {
namespace {

using reference::RowSet;
using Conditions = std::vector<Condition>;

constexpr int classes = 3;

/// Most are small. A few are large enough to have rare values, which are indexed another way.
CodedTable table_of(std::uint64_t seed) {
  Random random(seed);
  const std::size_t rows = seed % 49 == 0 ? 200 : 1 + random.below(40);
  return reference::random_coded_table(random, rows, static_cast<int>(random.below(7)), 2 + random.below(2));
}

bool stays_within(const CodedTable& table, const Conditions& conditions, const RowSet& allowed) {
  const RowSet met = reference::matches(table, conditions);
  return std::includes(allowed.begin(), allowed.end(), met.begin(), met.end());
}

void expect_true_counts(const CodedTable& table, const Rule& rule) {
  const RowSet met = reference::matches(table, rule.conditions);
  EXPECT_EQ(rule.matches, met.size());
  EXPECT_EQ(static_cast<std::ptrdiff_t>(rule.support),
            std::count_if(met.begin(), met.end(),
                          [&](std::size_t row) { return table.classes[row] == rule.decision; }));
}

/// The rules cover `wanted` and stay in `allowed`, and neither a rule nor a condition is spare.
void expect_minimal_cover(const CodedTable& table, const std::vector<Rule>& rules, const RowSet& wanted,
                          const RowSet& allowed) {
  std::map<std::size_t, int> coverers;
  for (const Rule& rule : rules) {
    expect_true_counts(table, rule);
    EXPECT_TRUE(stays_within(table, rule.conditions, allowed));
    for (const Condition condition : rule.conditions) {
      Conditions rest = rule.conditions;
      std::erase(rest, condition);
      EXPECT_FALSE(stays_within(table, rest, allowed));
    }
    for (const std::size_t row : reference::matches(table, rule.conditions)) ++coverers[row];
  }
  for (const std::size_t row : wanted) EXPECT_GT(coverers[row], 0);
  for (const Rule& rule : rules) {
    const RowSet met = reference::matches(table, rule.conditions);
    EXPECT_TRUE(std::any_of(met.begin(), met.end(),
                            [&](std::size_t row) { return wanted.contains(row) && coverers[row] == 1; }));
  }
}

/// Calls `check` with each class's rules of each kind, the rows that they must cover and those that they may.
template <class Check>
void for_each_goal(const CodedTable& table, const std::vector<Rule>& rules, RuleKinds kinds,
                   const Check& check) {
  std::size_t seen = 0;
  for (int c = 0; c < classes; ++c) {
    const RowSet lower = reference::lower_approximation(table, reference::all_attributes(table), c);
    const RowSet upper = reference::upper_approximation(table, reference::all_attributes(table), c);
    RowSet boundary = upper;
    for (const std::size_t row : lower) boundary.erase(row);
    std::vector<Rule> certain;
    std::vector<Rule> possible;
    for (const Rule& rule : rules) {
      if (rule.decision == c)
        (rule.is_certain() && kinds != RuleKinds::possible ? certain : possible).push_back(rule);
    }
    if (kinds != RuleKinds::possible) check(certain, lower, lower);
    if (kinds != RuleKinds::certain) check(possible, kinds == RuleKinds::both ? boundary : upper, upper);
    seen += certain.size() + (kinds == RuleKinds::certain ? 0 : possible.size());
  }
  EXPECT_EQ(seen, rules.size());
}

TEST(ValueReduction, GivesMinimalCoversOnAReduct) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const CodedTable table = table_of(seed);
    const auto kinds = static_cast<RuleKinds>(seed % 3);
    const ReducedRules found = value_reduction(granulate(table), kinds);
    EXPECT_TRUE(reference::is_sufficient(table, found.reduct, Preserve::positive_region));
    for_each_goal(table, found.rules, kinds,
                  [&](const auto& rules, const RowSet& wanted, const RowSet& allowed) {
                    expect_minimal_cover(table, rules, wanted, allowed);
                  });
  }
}

void expect_greedy_rules(const CodedTable& table, RuleKinds kinds) {
  const std::vector<Rule> found = lem2(granulate(table), kinds);
  for_each_goal(table, found, kinds, [&](const auto& rules, const RowSet& wanted, const RowSet& allowed) {
    expect_minimal_cover(table, rules, wanted, allowed);
    const std::set<Conditions> greedy = reference::lem2_cover(table, wanted, allowed);
    for (const Rule& rule : rules) EXPECT_TRUE(greedy.contains(rule.conditions));
  });
}

TEST(Lem2, GivesMinimalCoversOfThePublishedGreedyRules) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    expect_greedy_rules(table_of(seed), static_cast<RuleKinds>(seed % 3));
  }
}

/// Most cells hold their column's usual value, a third of the rows repeat others, and rules grow long.
CodedTable sparse_table(std::uint64_t seed) {
  Random random(seed);
  const std::size_t rows = 10 + random.below(50);
  CodedTable table;
  for (std::size_t attributes = 20 + random.below(60); attributes > 0; --attributes) {
    const std::uint64_t rarity = 2 + random.below(30);
    std::vector<Code> codes(rows, random.below(3));
    for (Code& code : codes) code = random.below(rarity) == 0 ? random.below(3) : code;
    std::copy_n(codes.begin(), rows / 3, codes.rbegin());
    table.columns.emplace_back(codes, 3);
  }
  while (table.rows() < rows) table.classes.push_back(static_cast<std::int32_t>(random.below(classes)));
  return table;
}

TEST(Lem2, GrowsTheSameRulesOnSparseTables) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    expect_greedy_rules(sparse_table(seed), static_cast<RuleKinds>(seed % 3));
  }
}

/// The first attribute of most gain among those that split the rows, if they are of several classes.
std::optional<int> best_split(const CodedTable& table, const RowSet& rows) {
  std::optional<int> best;
  double least = 1e9;
  for (int attribute = 0; attribute < table.attributes(); ++attribute) {
    std::map<Code, RowSet> branches;
    for (const std::size_t row : rows) branches[table.columns[attribute][row]].insert(row);
    double bits = 0;
    for (const auto& branch : branches) {
      bits +=
          static_cast<double>(branch.second.size()) * reference::class_entropy(table.classes, branch.second);
    }
    if (branches.size() < 2 || bits > least - 1e-8) continue;
    least = bits;
    best = attribute;
  }
  return reference::class_entropy(table.classes, rows) > 0 ? best : std::nullopt;
}

TEST(Id3, SplitsByGainAndGivesEachRowOneLeaf) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const CodedTable table = table_of(seed);
    const Granules granules = granulate(table);
    const Tree tree = id3(granules);
    Conditions path;
    for (const TreeNode& node : tree) {
      path.resize(node.depth);
      if (node.branch) path.back() = *node.branch;
      EXPECT_EQ(node.split, best_split(table, reference::matches(table, path)));
    }
    std::size_t rows = 0;
    std::size_t certain = 0;
    for (const Rule& rule : leaf_rules(tree)) {
      expect_true_counts(table, rule);
      rows += rule.matches;
      certain += rule.is_certain() ? rule.matches : 0;
    }
    std::size_t positive = 0;
    for (int c = 0; c < classes; ++c) {
      positive += reference::lower_approximation(table, reference::all_attributes(table), c).size();
    }
    EXPECT_EQ(rows, table.rows());
    EXPECT_EQ(certain, positive);
    EXPECT_EQ(granules.positive_region(), positive);
  }
}

/// The stated vote, with each rule counted on its own.
std::int32_t elected(const std::vector<Rule>& rules, const std::vector<std::size_t>& class_rows,
                     const CodedTable& table, std::size_t row) {
  for (const bool whole : {true, false}) {
    std::map<double, std::map<std::int32_t, std::size_t>> votes;
    for (const Rule& rule : rules) {
      std::size_t met = 0;
      for (const Condition test : rule.conditions) met += table.columns[test.attribute][row] == test.value;
      if (whole ? met < rule.conditions.size() : met == 0) continue;
      const double share = whole ? 1 : static_cast<double>(met) / static_cast<double>(rule.conditions.size());
      votes[std::round(1e9 * share * rule.confidence())][rule.decision] += rule.support;
    }
    if (votes.empty()) continue;
    const auto& strongest = votes.rbegin()->second;
    return std::max_element(strongest.begin(), strongest.end(),
                            [&](const auto& a, const auto& b) {
                              return std::pair(a.second, class_rows[a.first]) <
                                     std::pair(b.second, class_rows[b.first]);
                            })
        ->first;
  }
  return static_cast<std::int32_t>(std::max_element(class_rows.begin(), class_rows.end()) -
                                   class_rows.begin());
}

TEST(Predict, FollowsTheStatedVote) {
  std::map<Prediction::Basis, int> bases;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const CodedTable table = table_of(seed);
    std::vector<Row> training;
    std::vector<std::size_t> class_rows(classes);
    for (Row row = 0; row < table.rows(); row += 2) ++class_rows[table.classes[training.emplace_back(row)]];
    const std::vector<Rule> rules =
        lem2(granulate(table.at_rows(training)), static_cast<RuleKinds>(seed % 3));
    const std::vector<Prediction> found = predict(rules, class_rows, table, Unmatched::nearest);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      EXPECT_EQ(found[row].decision, elected(rules, class_rows, table, row)) << seed << ", row " << row;
      ++bases[found[row].basis];
    }
  }
  EXPECT_EQ(bases.size(), 4U);
}

}  // namespace
}  // namespace roughcut
