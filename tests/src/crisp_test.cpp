#include <gtest/gtest.h>

#include "crisp/approximation.hpp"
#include "crisp/count_scorer.hpp"
#include "crisp/reducts.hpp"
#include "reference/crisp.hpp"
#include "reference/random_table.hpp"
#include "search/reduct.hpp"

namespace roughcut {
namespace {

using Points = std::vector<double>;

Points cuts_of(const Points& values, Discretizer method, int bins) {
  return learn_coding({.name = "x", .values = values}, {}, {method, bins}).points;
}

TEST(Discretize, EqualWidthAndFrequencyOnAWorkedCase) {
  const Points values{0.5, 1, 1.5, 2, missing_cell, 3, 9.5};
  EXPECT_EQ(cuts_of(values, Discretizer::width, 3), (Points{3.5, 6.5}));
  EXPECT_EQ(cuts_of(values, Discretizer::frequency, 3), (Points{1.25, 2.5}));
}

TEST(Discretize, CutsReadWellAndStillPartTheClosestAndTheLargestNumbers) {
  EXPECT_EQ(cuts_of({0.1, 0.2}, Discretizer::frequency, 2), Points{0.15});
  EXPECT_EQ(cuts_of({0.1, std::nextafter(0.1, 1.0)}, Discretizer::frequency, 2), Points{0.1});
  EXPECT_EQ(cuts_of({-1.7e308, 0.5, 1.7e308}, Discretizer::width, 2), Points{0});
}

TEST(Discretize, TenWholeNumbersStayAndElevenAreCut) {
  Points values{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  EXPECT_EQ(cuts_of(values, Discretizer::width, 2), values);
  values.push_back(10);
  EXPECT_EQ(cuts_of(values, Discretizer::width, 2), Points{5});
}

TEST(Discretize, LaterDataGetsTheSameCodes) {
  const Column later{.name = "x", .values = {-9, 1, 1.5, 2, 9, missing_cell}};
  Coding coding{.name = "x", .kind = Coding::Kind::intervals, .points = {1, 2}};
  EXPECT_EQ(encode(coding, later), (std::vector<Code>{0, 0, 1, 1, 2, 3}));
  coding.kind = Coding::Kind::numbers;
  coding.fill = 2;
  EXPECT_EQ(encode(coding, later), (std::vector<Code>{3, 0, 3, 1, 3, 1}));
}

TEST(Discretize, MdlCutsAreThoseOfTheDefinition) {
  std::size_t cuts = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const Column column = reference::random_columns(random, 2 + random.below(120), 1).front();
    std::vector<std::int32_t> classes;
    reference::RowSet known;
    for (const double value : column.values) {
      if (!is_missing(value)) known.insert(classes.size());
      const bool noise = is_missing(value) || random.below(8) == 0;
      classes.push_back(noise ? static_cast<int>(random.below(3)) : (value > -0.4) + (value > 0.6));
    }
    const Coding coding = learn_coding(column, classes, {Discretizer::mdl});
    if (coding.kind != Coding::Kind::intervals) continue;
    const Points expected = reference::mdl_cuts(column.values, classes, known);
    ASSERT_EQ(coding.points.size(), expected.size()) << "seed " << seed;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      EXPECT_NEAR(coding.points[i], expected[i], 1e-12 * (1 + std::abs(expected[i]))) << "seed " << seed;
    }
    cuts += expected.size();
  }
  EXPECT_GT(cuts, 50U);
}

TEST(Approximations, AreThoseOfTheDefinition) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const CodedTable table = reference::random_coded_table(random, 1 + random.below(12), 1, 3);
    const std::vector<Approximation> found = approximate(table.columns[0], table.classes, 3, 1, true);
    for (int c = 0; c < 3; ++c) {
      const Approximation& one = found[c];
      EXPECT_EQ(reference::RowSet(one.lower_rows.begin(), one.lower_rows.end()),
                reference::lower_approximation(table, {0}, c));
      EXPECT_EQ(reference::RowSet(one.upper_rows.begin(), one.upper_rows.end()),
                reference::upper_approximation(table, {0}, c));
    }
  }
}

/// The rows whose block has at least two thirds of one class.
std::size_t rows_at_two_thirds(const CodedTable& table, const Subset& subset) {
  std::size_t rows = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const reference::RowSet block = reference::block_of(table, attributes_of(subset), row);
    std::vector<std::size_t> counts(3);
    for (const std::size_t other : block) ++counts[table.classes[other]];
    rows += 3 * *std::max_element(counts.begin(), counts.end()) >= 2 * block.size();
  }
  return rows;
}

TEST(Reducts, AtAPrecisionScoreAsWellAsAllAndHaveNoneToSpare) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const CodedTable table = reference::random_coded_table(random, 1 + random.below(40), 4, 2 + seed % 2);
    TableSums sums(table);
    CountScorer scorer(sums, {.measure = Measure::dependency, .precision = 2.0 / 3}, 4, table.rows());
    const Selection found = find_reduct(scorer, {}).selection;
    const std::size_t full = rows_at_two_thirds(table, {{0}, {1}, {2}, {3}});
    const std::size_t kept = rows_at_two_thirds(table, found.chosen);
    EXPECT_DOUBLE_EQ(found.value, static_cast<double>(kept) / static_cast<double>(table.rows()));
    EXPECT_GE(kept, full);
    for (const Member& member : found.chosen) {
      Subset rest = found.chosen;
      std::erase(rest, member);
      EXPECT_LT(rows_at_two_thirds(table, rest), full);
    }
  }
}

AllReducts reducts_of(const CodedTable& table, std::size_t most = 1'000'000) {
  return all_reducts(table, most, [](double) { return true; });
}

TEST(Reducts, AreAllThoseThatBruteForceFinds) {
  std::size_t inconsistent = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const CodedTable table = reference::random_coded_table(
        random, 1 + random.below(30), static_cast<int>(random.below(9)), 2 + random.below(3));
    const auto preserve = static_cast<Preserve>(seed % 5);
    const Granules granules = granulate(table);
    inconsistent += granules.positive_region() < table.rows();
    const CodedTable form = consistent_form(granules, preserve);
    const std::set<std::vector<int>> expected = reference::all_reducts(table, preserve);

    const AllReducts found = reducts_of(form, expected.size());
    EXPECT_EQ(found.end, AllReducts::End::complete);
    EXPECT_EQ(std::set(found.reducts.begin(), found.reducts.end()), expected);
    std::vector<int> core = reference::all_attributes(table);
    for (const std::vector<int>& reduct : expected) {
      std::erase_if(
          core, [&](int attribute) { return !std::binary_search(reduct.begin(), reduct.end(), attribute); });
    }
    EXPECT_EQ(found.core, core);
    EXPECT_EQ(reducts_of(form, expected.size() - 1).end, AllReducts::End::too_many);

    std::vector<int> greedy = greedy_reduct(form);
    std::sort(greedy.begin(), greedy.end());
    EXPECT_TRUE(expected.contains(greedy));
  }
  EXPECT_GT(inconsistent, 100U);
}

TEST(Reducts, SpanSeveralWordsOfAttributesAndOfEntries) {
  // Row a differs from the last, and only, row of class 1 in attributes a and a + 70, or else in a alone.
  constexpr int rows = 70;
  constexpr int twins = 6;
  CodedTable table{{}, std::vector<std::int32_t>(rows)};
  table.classes.push_back(1);
  for (int attribute = 0; attribute < rows + twins; ++attribute) {
    std::vector<Code> codes(rows + 1);
    codes[attribute % rows] = 1;
    table.columns.emplace_back(codes, 2);
  }
  const AllReducts found = reducts_of(table);
  EXPECT_EQ(found.reducts.size(), 1U << twins);
  EXPECT_EQ(found.core.size(), static_cast<std::size_t>(rows - twins));

  Random random(1);
  const CodedTable wide = consistent_form(granulate(reference::random_coded_table(random, 60, 14, 2)), {});
  const AllReducts many = reducts_of(wide);
  EXPECT_EQ(std::set(many.reducts.begin(), many.reducts.end()), reference::all_reducts(wide, {}));
}

}  // namespace
}  // namespace roughcut
