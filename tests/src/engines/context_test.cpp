#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "context/change.hpp"
#include "context/granule_engine.hpp"
#include "instruction_set.hpp"
#include "reference/granules.hpp"
#include "search/reduct.hpp"
#include "src/engines/test_comm.hpp"

namespace roughcut::formal {
namespace {

using reference::conflict_counts;
using reference::context_score;
using reference::random_context;
using Attributes = std::vector<int>;

/// The tests' ranks are all on one.
const Comm& node() {
  return test_comm();
}

Attributes attributes_of(const Subset& subset) {
  Attributes attributes;
  for (const Member& member : subset) attributes.push_back(member.attribute);
  return attributes;
}

Attributes all_of(const Context& context) {
  return first_places<int>(context.attributes());
}

Context context_of(const std::vector<std::string>& rows) {
  Context context{BitMatrix(rows.size(), rows[0].size())};
  for (std::size_t x = 0; x < rows.size(); ++x) {
    for (std::size_t a = 0; a < rows[x].size(); ++a) {
      if (rows[x][a] == 'X') set_bit(context.incidence.row(x), a);
    }
  }
  return context;
}

/// Sizes on both sides of a word, and fewer objects than ranks.
Context seeded_context(Random& random) {
  const std::size_t objects = std::array{1, 2, 5, 17, 30, 64, 65, 130}[random.below(8)];
  return random_context(random, objects, std::array{0, 1, 3, 6, 9, 14, 64, 70}[random.below(8)]);
}

/// Passes requests on, and checks a seeded few of each one's scores against the definition.
class CheckedScorer : public Scorer {
 public:
  CheckedScorer(Scorer& engine, const Context& context) : engine_(engine), context_(context) {}

  Traits traits() const override { return engine_.traits(); }
  std::vector<Score> score(const Request& request) override {
    std::vector<Score> scores = engine_.score(request);
    for (std::size_t i = random_.below(1 + scores.size() / 4);
         i < scores.size() && test_comm().is_coordinator(); i += 1 + scores.size() / 4) {
      Attributes attributes = attributes_of(request.base);
      for (const Member& member : request.extensions[i]) {
        std::erase(attributes, member.attribute);
        if (member.weight != taken_out) attributes.push_back(member.attribute);
      }
      if (request.verdict_only) {
        const std::int64_t base = conflicts(attributes_of(request.base));
        EXPECT_EQ(scores[i].conflicts > base, conflicts(attributes) > base);
      } else {
        EXPECT_EQ(scores[i].conflicts, conflicts(attributes));
        EXPECT_NEAR(scores[i].value, context_score(context_, attributes), 1e-12);
      }
    }
    return scores;
  }

 private:
  std::int64_t conflicts(const Attributes& attributes) const {
    const std::vector<std::int64_t> counts = conflict_counts(context_, attributes);
    return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  }

  Scorer& engine_;
  const Context& context_;
  Random random_{1};
};

/// Sufficient, and only `required` attributes could go.
void expect_reduct(const Context& context, const Subset& chosen, const Subset& required = {}) {
  if (!test_comm().is_coordinator()) return;
  const std::vector<std::int64_t> least = conflict_counts(context, all_of(context));
  EXPECT_EQ(conflict_counts(context, attributes_of(chosen)), least);
  for (const Member& member : chosen) {
    if (std::count(required.begin(), required.end(), member) > 0) continue;
    Attributes rest = attributes_of(chosen);
    std::erase(rest, member.attribute);
    EXPECT_NE(conflict_counts(context, rest), least);
  }
}

TEST(Context, ReferenceOnAHandWorkedCase) {
  Context context = context_of({"XX.", "X..", "X..", "..X"});
  EXPECT_EQ(conflict_counts(context, {0, 1, 2}), (std::vector<std::int64_t>{1, 3, 3, 1}));
  EXPECT_EQ(conflict_counts(context, {1}), (std::vector<std::int64_t>{1, 4, 4, 4}));
  EXPECT_DOUBLE_EQ(context_score(context, {1}), 0.5);
  context.three_way = true;
  EXPECT_EQ(conflict_counts(context, {1}), (std::vector<std::int64_t>{1, 3, 3, 3}));
  context.classes = {0, 0, 1, 1};
  EXPECT_EQ(conflict_counts(context, {1}), (std::vector<std::int64_t>{0, 2, 1, 1}));
}

TEST(Context, MearFindsTheCoreAndAReductOnEveryInstructionSet) {
  std::int64_t targets = runnable_instruction_sets();
  for (std::uint64_t seed = 0; targets != 0; targets &= targets - 1) {
    use_instruction_set(targets & -targets);
    for (const std::uint64_t end = seed + 25; seed < end; ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed);
      const Context context = seeded_context(random);
      GranuleEngine engine(DistinctObjects(node(), context), test_comm());
      const std::vector<std::int64_t> least = conflict_counts(context, all_of(context));
      EXPECT_EQ(engine.conflict_counts(), least);
      SearchSettings settings;
      if (context.attributes() > 2 && seed % 3 == 0) settings.required = {{2}};
      CheckedScorer checked(engine, context);
      const Reduct reduct = find_reduct(checked, settings);
      expect_reduct(context, reduct.selection.chosen, settings.required);
      Attributes core = all_of(context);
      if (!test_comm().is_coordinator()) continue;
      std::erase_if(core, [&](int attribute) {
        Attributes rest = all_of(context);
        std::erase(rest, attribute);
        return conflict_counts(context, rest) == least;
      });
      EXPECT_EQ(reduct.core, core);
    }
  }
  use_instruction_set(runnable_instruction_sets() & -runnable_instruction_sets());
}

// Enough objects for several threads, for more than 64 words, and for several tiles of one granule.
TEST(Context, LargeContextsGiveTheSameBitsAloneAndShared) {
  const int threads = omp_get_max_threads();
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, 1);
    Context context = random_context(random, 6000, 1);
    context.incidence = BitMatrix(6000, 20);
    for (std::size_t x = 0; x < 6000; ++x)
      context.incidence.row(x)[0] = (random.bits() & (seed < 2 ? random.bits() : ~0U)) >> 8 & 0xfffff;
    omp_set_num_threads(1);
    GranuleEngine shared(DistinctObjects(node(), context), test_comm());
    const Reduct ours = find_reduct(shared, {});
    if (!test_comm().is_coordinator()) continue;
    omp_set_num_threads(3);
    const Comm one_process;
    GranuleEngine alone(DistinctObjects(one_process, context), one_process);
    const Reduct theirs = find_reduct(alone, {});
    EXPECT_EQ(ours.selection.chosen, theirs.selection.chosen);
    EXPECT_EQ(ours.selection.value, theirs.selection.value);
    EXPECT_EQ(ours.inner_significance, theirs.inner_significance);
    EXPECT_EQ(ours.outer_significance, theirs.outer_significance);
    if (test_comm().size() > 1) continue;
    EXPECT_EQ(shared.conflict_counts(), conflict_counts(context, all_of(context)));
    EXPECT_NEAR(shared.score({{{7}}, {{{3}}, {{12}}}}).back().value, context_score(context, {7, 12}), 1e-12);
  }
  omp_set_num_threads(threads);
}

Context part_of(const Context& whole, const std::vector<std::uint32_t>& objects,
                const std::vector<std::uint32_t>& attributes) {
  Context part{whole.incidence.select_rows(node(), objects)
                   .transposed(node())
                   .select_rows(node(), attributes)
                   .transposed(node()),
               {},
               whole.three_way};
  for (std::size_t i = 0; i < objects.size() && whole.has_classes(); ++i)
    part.classes.push_back(whole.classes[objects[i]]);
  return part;
}

/// Drops some of `held` and appends some of `spare`, each half of the time. Returns the places of those kept.
std::vector<std::uint32_t> turn_over(Random& random, std::vector<std::uint32_t>& held,
                                     std::vector<std::uint32_t>& spare) {
  const std::vector<std::uint32_t> earlier = std::exchange(held, {});
  const double share_dropped = random.below(2) == 0 ? 0 : 0.4 * random.uniform();
  std::vector<std::uint32_t> kept;
  for (std::uint32_t place = 0; place < earlier.size(); ++place) {
    if (place > 0 && random.uniform() < share_dropped) continue;
    kept.push_back(place);
    held.push_back(earlier[place]);
  }
  for (std::size_t more = random.below(2) * random.below(spare.size() + 1); more > 0; --more) {
    held.push_back(spare.back());
    spare.pop_back();
  }
  return kept;
}

TEST(Context, UpdatesKeepTheConflictsAndEndOnAReduct) {
  const Comm& comm = test_comm();
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, 2);
    const Context whole =
        random_context(random, 1 + random.below(90), 1 + random.below(seed % 8 == 0 ? 90 : 16));
    std::vector<std::uint32_t> spare_objects = random.permutation(whole.objects());
    std::vector<std::uint32_t> spare_attributes = random.permutation(whole.attributes());
    std::vector<std::uint32_t> objects{spare_objects.back()};
    std::vector<std::uint32_t> attributes;
    spare_objects.pop_back();
    std::vector<std::int64_t> counts = conflict_counts(part_of(whole, objects, attributes), {});
    Attributes reduct;
    for (int round = 0; round < 6; ++round) {
      Change change;
      std::vector<std::uint32_t> widened = attributes;
      change.first_new_attribute = attributes.size();
      change.kept_attributes = turn_over(random, attributes, spare_attributes);
      while (change.kept_attributes.size() < attributes.size()) {
        widened.push_back(attributes[change.kept_attributes.size()]);
        change.kept_attributes.push_back(widened.size() - 1);
      }
      change.widened = part_of(whole, objects, widened);
      change.kept_objects = turn_over(random, objects, spare_objects);
      const Context now = part_of(whole, objects, attributes);

      const DistinctObjects distinct(node(), now);
      const ConflictUpdate conflicts{change, counts, now, distinct, comm};
      const Conflicts under_start = conflicts.under_rest_of(reduct);
      GranuleEngine engine(distinct, comm, conflicts.under_all(), under_start);
      counts = engine.conflict_counts();
      EXPECT_EQ(counts, conflict_counts(now, all_of(now)));
      Subset start;
      for (const int attribute : under_start.attributes) start.push_back({attribute});
      CheckedScorer checked(engine, now);
      const Subset chosen = repair_reduct(checked, {}, start).chosen;
      expect_reduct(now, chosen);
      reduct = attributes_of(chosen);
    }
  }
}

}  // namespace
}  // namespace roughcut::formal
