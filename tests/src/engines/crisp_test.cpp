#include <gtest/gtest.h>
#include <omp.h>

#include <numeric>

#include "crisp/crisp_scorer.hpp"
#include "parallel/record.hpp"
#include "reference/crisp.hpp"
#include "reference/fuzzy.hpp"
#include "reference/random_table.hpp"
#include "search/reduct.hpp"
#include "src/engines/test_comm.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

Shard shard_of(const CodedTable& table) {
  const Comm& comm = test_comm();
  std::vector<Codes> columns(table.columns.size());
  for (std::size_t place = comm.rank(); place < columns.size(); place += comm.size()) {
    columns[place] = table.columns[place];
  }
  return deal_rows(comm, std::move(columns), table.classes);
}

/// Requests of every shape, in an order that deals the rows, uses that deal, and then leaves it.
std::vector<Request> requests() {
  const Subset all{{0}, {1}, {2}, {3}, {4}};
  std::vector<Subset> removals;
  for (const Member& member : all) removals.push_back({{member.attribute, taken_out}});
  return {{{}, {{}, {{0}}, {{1}}, {{2, 4}}, {{3}, {4}}}},
          {{{0}, {1, 2}}, {{}, {{0}}, {{2}}, {{4}, {3}, {2}}}},
          {{{0}, {1}, {4}}, {{{2}}, {{3}}}},
          {all, removals},
          {all, {removals[3]}},
          {{{3}}, {{{1}}}}};
}

Subset subset_of(const Request& request, const Subset& extension) {
  Subset subset = request.base;
  for (const Member& member : extension) {
    if (member.weight != taken_out) {
      subset.push_back(member);
    } else {
      std::erase_if(subset, [&](const Member& other) { return other.attribute == member.attribute; });
    }
  }
  return subset;
}

TEST(CrispScorer, ScoresEveryMeasureAsTheMatrixDoes) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::size_t rows = seed < 5 ? 2 + seed : 2 + random.below(50);
    const std::vector<Column> columns = reference::random_columns(random, rows, 5);
    const bool continuous = seed / 5 % 2 == 1;
    Scoring scoring;
    scoring.relation = {.kernel = Kernel::equal, .floor = 0};
    scoring.relation.missing = random.below(2) == 0 ? MissingRule::value : MissingRule::mean;
    scoring.measure = static_cast<Measure>(seed % 5);
    scoring.target = make_target(reference::random_target(random, rows, continuous ? 0 : 3),
                                 continuous ? TargetType::continuous : TargetType::classes, 3);
    std::vector<double> groups(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      groups[row] = static_cast<double>(seed / 10 % 2 == 0 ? row : random.below(rows));
    }
    scoring.groups = code_values(groups);

    CodedTable table{{}, scoring.target.classes};
    for (const Column& column : columns) {
      const DiscretizeSettings settings{.fill_gaps = scoring.relation.missing == MissingRule::mean};
      table.columns.push_back(coded(learn_coding(column, {}, settings), column));
    }
    CrispScorer engine(test_comm(), shard_of(table), {.measure = scoring.measure}, scoring.target,
                       scoring.groups);
    const auto terms = [&](const Subset& subset) {
      return reference::report(reference::relation_of(columns, subset, scoring.relation), scoring).terms;
    };
    for (Request request : requests()) {
      const std::vector<Score> plain = engine.score(request);
      request.with_errors = true;
      const std::vector<Score> tested = engine.score(request);
      for (std::size_t i = 0; i < plain.size() && test_comm().is_coordinator(); ++i) {
        const Score expected = reference::score(terms(subset_of(request, request.extensions[i])),
                                                terms(request.base), scoring.groups);
        EXPECT_NEAR(plain[i].value, expected.value, 1e-9);
        EXPECT_NEAR(tested[i].value, expected.value, 1e-9);
        EXPECT_NEAR(tested[i].gain, expected.gain, 1e-9);
        EXPECT_NEAR(tested[i].gain_error, expected.gain_error, 1e-6);
      }
    }
  }
}

TEST(CrispScorer, SlicesOfARequestGiveTheSameBitsAsTheWhole) {
  if (test_comm().size() > 1) GTEST_SKIP() << "more ranks take more in a slice";
  omp_set_num_threads(1);
  Random random(1);
  const CodedTable table = reference::random_coded_table(random, 50'000, 7, 3);
  Target target = make_target(reference::random_target(random, table.rows(), 3), TargetType::classes, 3);
  CrispScorer engine(test_comm(), shard_of(table), {.measure = Measure::loo_entropy}, std::move(target), {});
  Request request{.base = {{0}}, .extensions = {}, .with_errors = true};
  for (int i = 0; i < 210; ++i) request.extensions.push_back({{1 + i % 6}});
  Bookmark bookmark;
  engine.advance(request, bookmark);
  EXPECT_LT(bookmark.scores.size(), request.extensions.size());
  engine.advance(request, bookmark);
  EXPECT_EQ(pack(bookmark.scores), pack(engine.score(request)));
}

TEST(CrispScorer, FindsATrueReductWithTheBitsOfOneRankAndOneThread) {
  const int threads = omp_get_max_threads();
  for (std::uint64_t seed = 0; seed < 62; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool large = seed >= 60;
    const CodedTable table =
        reference::random_coded_table(random, large ? 20'000 : 1 + random.below(40), large ? 12 : 7, 3);
    const auto [measure, preserve] =
        std::array{std::pair(Measure::dependency, Preserve::positive_region),
                   std::pair(Measure::conditional_entropy, Preserve::distribution),
                   std::pair(Measure::entropy, Preserve::partition)}[seed % 3];
    const CrispSettings settings{.measure = measure, .fewest_blocks = true};
    omp_set_num_threads(large ? 2 + test_comm().rank() % 2 : 1);
    CrispScorer engine(test_comm(), shard_of(table), settings, {}, {});
    const Reduct found = find_reduct(engine, {});
    omp_set_num_threads(1);
    if (!test_comm().is_coordinator()) continue;

    TableSums sums(table);
    CountScorer alone(sums, settings, table.attributes(), table.rows());
    const Reduct expected = find_reduct(alone, {});
    EXPECT_EQ(found.selection.chosen, expected.selection.chosen);
    EXPECT_EQ(found.inner_significance, expected.inner_significance);
    EXPECT_EQ(found.outer_significance, expected.outer_significance);
    if (!large) {
      EXPECT_TRUE(reference::all_reducts(table, preserve).contains(attributes_of(found.selection.chosen)));
    }
  }
  omp_set_num_threads(threads);
}

TEST(Granules, AreTheSameFromAnyRanks) {
  for (const std::size_t rows : {1, 2, 5, 400}) {
    Random random(rows);
    const CodedTable table = reference::random_coded_table(random, rows, 4, 3);
    const Granules found = gather_granules(test_comm(), shard_of(table).table);
    if (!test_comm().is_coordinator()) continue;
    const Granules expected = granulate(table);
    EXPECT_EQ(found.starts, expected.starts);
    EXPECT_EQ(found.counts, expected.counts);
    EXPECT_EQ(found.entries.classes, expected.entries.classes);
    for (std::size_t entry = 0; entry < std::min(found.counts.size(), expected.counts.size()); ++entry) {
      for (int a = 0; a < 4; ++a)
        EXPECT_EQ(found.entries.columns[a][entry], expected.entries.columns[a][entry]);
    }
  }
}

}  // namespace
}  // namespace roughcut
