#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "exact_sum.hpp"
#include "fuzzy/hierarchy.hpp"
#include "reference/fuzzy.hpp"
#include "reference/random_table.hpp"

namespace roughcut {
namespace {

using reference::Matrix;

TEST(Reference, GivesTheWorkedExampleOfHuYuAndXie) {
  const Matrix first{{1, 0.9, 0}, {0.9, 1, 0}, {0, 0, 1}};
  const Matrix second{{1, 0, 0}, {0, 1, 0.8}, {0, 0.8, 1}};
  const double joint = reference::entropy(reference::folded(first, second, TNorm::min));
  EXPECT_NEAR(reference::entropy(first), 0.9676, 1e-4);
  EXPECT_NEAR(reference::entropy(second), 1.0196, 1e-4);
  EXPECT_NEAR(joint, 1.585, 1e-4);
  EXPECT_NEAR(joint - reference::entropy(second), 0.5654, 1e-4);
  EXPECT_NEAR(joint - reference::entropy(first), 0.6174, 1e-4);
}

TEST(Reference, ClosureChainsThroughTheWeakestLink) {
  const Matrix chain{{1, 0.9, 0}, {0.9, 1, 0.8}, {0, 0.8, 1}};
  EXPECT_EQ(reference::closed(chain), (Matrix{{1, 0.9, 0.8}, {0.9, 1, 0.8}, {0.8, 0.8, 1}}));
}

TEST(Reference, ScoresAHandWorkedTable) {
  // Similarities: 0.5 between the first two rows, and 0 to the third.
  const Relation relation{Scale::range, Kernel::triangle, 0.5, 0, TNorm::min};
  const Matrix r = reference::relation_of({{.name = "x", .values = {0, 1, 4}}}, {{0}}, relation);
  Scoring scoring{relation,
                  Measure::conditional_entropy,
                  1,
                  make_target({.name = "y", .values = {0, 1, 1}}, {}, 2),
                  {0, 1, 2}};
  EXPECT_EQ(reference::report(r, scoring).lower, (std::vector{0.5, 0.5, 1.0}));
  EXPECT_DOUBLE_EQ(reference::report(r, scoring).terms[0], std::log2(1.5));
  scoring.measure = Measure::loo_entropy;
  EXPECT_DOUBLE_EQ(reference::report(r, scoring).terms[1], std::log2(1.5 / (2.0 / 3)));
  EXPECT_DOUBLE_EQ(reference::report(r, scoring).terms[0], std::log2(3)) << "the only row of its class";
}

Matrix as_matrix(const Hierarchy& hierarchy) {
  const Hierarchy whole = listing_all_rows(hierarchy);
  Matrix relation(whole.rows, std::vector<double>(whole.rows, 1));
  for (std::size_t i = 0; i < whole.rows; ++i) {
    double weakest = 1;
    for (std::size_t j = i + 1; j < whole.rows; ++j) {
      weakest = std::min(weakest, whole.links[j - 1]);
      relation[whole.order[i]][whole.order[j]] = relation[whole.order[j]][whole.order[i]] = weakest;
    }
  }
  return relation;
}

TEST(Hierarchy, AMeetIsTheMinimumOfTheMatrices) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Random random(seed);
    const std::size_t rows = 1 + random.below(60);
    const Relation relation{Scale::gap, static_cast<Kernel>(random.below(5)), 3,
                            random.below(2) == 0 ? 0 : 0.2};
    Hierarchy joint = all_related(rows, relation.floor);
    for (const Column& column : reference::random_columns(random, rows, 3)) {
      const Hierarchy next = close_line(make_line(column, relation), relation);
      const Matrix expected = reference::folded(as_matrix(joint), as_matrix(next), TNorm::min);
      joint = meet(joint, next);
      RC_ASSERT(as_matrix(joint) == expected);
    }
  }));
}

TEST(MonotoneEntropy, StaysFiniteForASubnormalPart) {
  EXPECT_NEAR(monotone_entropy_share(1e-320, 2, 10), 0, 1e-300);
}

TEST(ExactSum, DoesNotDependOnTheOrder) {
  Random random(1);
  std::vector<double> values(1000);
  for (double& value : values) value = random.normal() * std::exp(3 * random.normal());
  ExactSum forwards;
  ExactSum shuffled;
  long double exact = 0;
  for (const double value : values) forwards.add(value);
  for (const double value : values) exact += value;
  for (const std::uint32_t i : random.permutation(values.size())) shuffled.add(values[i]);
  EXPECT_EQ(forwards.value(), shuffled.value());
  EXPECT_NEAR(forwards.value(), static_cast<double>(exact), 1e-10);
}

}  // namespace
}  // namespace roughcut
