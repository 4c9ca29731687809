#include "context/granule_engine.hpp"

#include <algorithm>
#include <cmath>

#include "context/conflict_counter.hpp"
#include "parallel/share_out.hpp"

namespace roughcut::formal {
namespace {

/// A pass over a larger context goes in batches of queries, which double until one takes this long.
constexpr std::size_t most_objects_in_one_go = 32768;
constexpr std::size_t first_batch = 8192;
constexpr double batch_seconds = 0.4;

/// The attributes of both, once each, in order of appearance.
std::vector<int> attributes_in(const Subset& base, const Subset& extension, std::size_t attributes) {
  std::vector<bool> seen(attributes);
  std::vector<int> all;
  for (const Subset* part : {&base, &extension}) {
    for (const Member& member : *part) {
      if (!seen[member.attribute]) all.push_back(member.attribute);
      seen[member.attribute] = true;
    }
  }
  return all;
}

/// The literals that one set has and another lacks, listed by word: a step changes few among very many.
class Difference {
 public:
  Difference(Bits having, Bits lacking) {
    for (std::size_t i = 0; i < having.size(); ++i) {
      if (const std::uint64_t bits = having[i] & ~lacking[i]; bits != 0) words_.emplace_back(i, bits);
    }
  }

  bool empty() const { return words_.empty(); }
  bool meets(Bits row) const {
    for (const auto& [place, bits] : words_) {
      if ((row[place] & bits) != 0) return true;
    }
    return false;
  }

 private:
  std::vector<std::pair<std::size_t, std::uint64_t>> words_;
};

}  // namespace

GranuleEngine::GranuleEngine(DistinctObjects objects, const Run& run, const Conflicts& under_all,
                             const Conflicts& under_start)
    : objects_(std::move(objects)),
      run_(run),
      rows_(std::ssize(objects_.stand_ins)),
      // A decision context has no use for logarithms.
      logs_(objects_.classes.empty() ? rows_ : 0) {
  last_.counts = under_all.counts;
  last_.counts.resize(objects_.size(), Conflicts::unknown);
  last_.attributes = first_places<int>(objects_.attributes);
  last_.subset = all_literals_ = objects_.literals_of(last_.attributes);
  count_under(last_.attributes);
  least_ = last_.counts;
  least_totals_ = totals_of_counts(least_);
  if (!under_start.counts.empty()) {
    last_.attributes = under_start.attributes;
    last_.subset = objects_.literals_of(last_.attributes);
    last_.counts = under_start.counts;
  }
}

Scorer::Traits GranuleEngine::traits() const {
  return {.attributes = static_cast<int>(objects_.attributes),
          .rows = static_cast<std::size_t>(rows_),
          .higher_is_better = objects_.classes.empty(),
          .monotone = true,
          .counts_conflicts = true,
          .removals = true};
}

std::vector<Score> GranuleEngine::score(const Request& request) {
  const std::vector<Subset>& extensions = request.extensions;
  const bool singles =
      std::all_of(extensions.begin(), extensions.end(), [](const Subset& e) { return e.size() == 1; });
  const bool removals = singles && !extensions.empty() && extensions[0][0].weight == taken_out;
  std::vector<Score> scores;
  if (!removals && (!singles || extensions.size() < 2)) {
    for (const Subset& extension : extensions) {
      scores.push_back(score_of(totals_of(attributes_in(request.base, extension, objects_.attributes))));
    }
    return scores;
  }
  const std::vector<int> base = attributes_in(request.base, {}, objects_.attributes);
  std::vector<int> candidates;
  candidates.reserve(extensions.size());
  for (const Subset& extension : extensions) candidates.push_back(extension[0].attribute);
  const std::vector<Totals> changes =
      removals ? changes_by_removal(base, candidates, request.verdict_only) : changes_by_addition(base);
  scores.reserve(candidates.size());
  const Totals totals = base.size() == objects_.attributes ? least_totals_ : totals_of_counts(last_.counts);
  for (const int candidate : candidates) {
    scores.push_back(
        score_of({totals.conflicts + changes[candidate].conflicts, totals.logs + changes[candidate].logs}));
  }
  return scores;
}

std::vector<std::int64_t> GranuleEngine::conflict_counts() const {
  std::vector<std::int64_t> counts;
  counts.reserve(rows_);
  for (const std::uint32_t stand_in : objects_.stand_ins) counts.push_back(least_[stand_in]);
  return counts;
}

template <class Test>
std::vector<std::uint32_t> GranuleEngine::objects_where(const Test& test) const {
  std::vector<std::uint32_t> found;
  for (std::uint32_t object = 0; object < objects_.size(); ++object) {
    if (test(object)) found.push_back(object);
  }
  return found;
}

/// Makes `attributes` the last subset, keeping each count that follows from what is known.
void GranuleEngine::move_to(const std::vector<int>& attributes) {
  const Literals subset = objects_.literals_of(attributes);
  const Difference gone(last_.subset, subset);
  const Difference come(subset, last_.subset);
  const Difference outside(all_literals_, subset);
  for (std::size_t object = 0; object < least_.size(); ++object) {
    const Bits row = objects_.literals.row(object);
    std::int64_t& count = last_.counts[object];
    if (count == Conflicts::unknown || gone.meets(row) || (count > least_[object] && come.meets(row))) {
      count = outside.meets(row) ? Conflicts::unknown : least_[object];
    }
  }
  last_.attributes = attributes;
  last_.subset = subset;
  last_.additions.clear();
}

/// Sorts the objects anew if the old order suits the last subset badly, and there is enough work to repay it.
void GranuleEngine::choose_index(std::size_t queries) {
  if (index_) {
    const std::vector<int>& key = index_->key();
    const auto in_subset = [&](int attribute) { return has_bit(last_.subset, attribute); };
    const auto useful = static_cast<std::size_t>(std::count_if(key.begin(), key.end(), in_subset));
    const bool could_be_longer =
        useful < last_.attributes.size() && key.size() < GranuleIndex::longest_key(objects_);
    if (8 * queries < objects_.size() || (!could_be_longer && 4 * useful >= 3 * key.size())) return;
  }
  index_.emplace(*run_.comm.split_by_node(), objects_, last_.attributes);
}

/// Counts the conflicts of `objects` under the last subset; for removals they must be known already. Returns
/// those objects' part of the change that each attribute makes.
std::vector<GranuleEngine::Totals> GranuleEngine::pass(const std::vector<std::uint32_t>& objects, Extra extra,
                                                       const Literals& candidates) {
  std::vector<Totals> changes(extra == Extra::nothing ? 0 : objects_.attributes);
  const std::size_t query_count = objects.size();
  if (query_count == 0) return changes;
  choose_index(query_count);
  const std::vector<std::uint32_t> queries = index_->in_order(objects);
  std::vector<std::int64_t> counts;
  // Both halves of each change.
  std::vector<std::int64_t> sums(2 * changes.size());
  if (objects_.size() <= most_objects_in_one_go) {
    count_batch(
        queries, extra, candidates, [&](double share) { run_.monitor.progress(share); }, counts, sums);
  } else {
    std::size_t batch = first_batch * run_.comm.size();
    const auto count_next = [&] {
      const std::size_t done = counts.size();
      const std::size_t size = std::min(batch, query_count - done);
      if (size == 0) return false;
      const auto progress = [&](double share) {
        run_.monitor.progress((static_cast<double>(done) + share * static_cast<double>(size)) /
                              static_cast<double>(query_count));
      };
      const double start = omp_get_wtime();
      count_batch({&queries[done], size}, extra, candidates, progress, counts, sums);
      std::int64_t slow = omp_get_wtime() - start > batch_seconds ? 1 : 0;
      run_.comm.sum({&slow, 1});
      batch = slow == 0 ? 2 * batch : batch;
      return true;
    };
    // Every run starts with the pass under all attributes, so that one is kept.
    run_.repeat(least_.empty() ? "granules" : Journal::within_request,
                Digest().with(last_.subset, queries, extra, candidates), count_next, counts, sums);
  }
  for (std::size_t i = 0; i < query_count; ++i) last_.counts[queries[i]] = counts[i];
  for (std::size_t i = 0; i < changes.size(); ++i) changes[i] = {sums[2 * i], sums[2 * i + 1]};
  return changes;
}

/// Appends the queries' conflicts to `counts`, and adds their part to `changes`.
void GranuleEngine::count_batch(std::span<const std::uint32_t> queries, Extra extra,
                                const Literals& candidates, const std::function<void(double)>& progress,
                                std::vector<std::int64_t>& counts, std::vector<std::int64_t>& changes) const {
  // The counts and then the changes, so that one reduction serves.
  std::vector<std::int64_t> sums(queries.size() + changes.size());
  share_out(run_.comm, queries.size(), progress, [&](const auto& next) {
    ConflictCounter counter(*this, extra, candidates);
    for (std::size_t first = 0, end = 0; next(first, end);) {
      counter.count({&queries[first], end - first}, {&sums[first], end - first});
    }
#pragma omp critical(granule_changes)
    for_each_bit(
        candidates.size(), [&](std::size_t i) { return candidates[i]; },
        [&](std::size_t literal) {
          std::int64_t* change = &sums[queries.size() + 2 * objects_.attribute_of(literal)];
          change[0] += counter.changes()[literal].conflicts;
          change[1] += counter.changes()[literal].logs;
        });
  });
  run_.comm.sum(sums);
  counts.insert(counts.end(), sums.begin(), sums.begin() + std::ssize(queries));
  for (std::size_t i = 0; i < changes.size(); ++i) changes[i] += sums[queries.size() + i];
}

void GranuleEngine::count_under(const std::vector<int>& attributes) {
  move_to(attributes);
  pass(objects_where([&](std::uint32_t object) { return last_.counts[object] == Conflicts::unknown; }),
       Extra::nothing);
}

std::vector<GranuleEngine::Totals> GranuleEngine::changes_by_removal(const std::vector<int>& base,
                                                                     const std::vector<int>& candidates,
                                                                     bool verdict_only) {
  const Literals literals = objects_.literals_of(candidates);
  // Asked which attributes outside the subset at hand are in the core: an object for which that subset is
  // enough needs none of them, and the search will come back to it.
  const bool is_aside = base.size() == objects_.attributes && !intersect(last_.subset, literals);
  const std::vector<std::uint32_t> objects = objects_where([&](std::uint32_t object) {
    return !(is_aside && last_.counts[object] == least_[object]) &&
           intersect(objects_.literals.row(object), literals);
  });
  std::optional<Counted> at_hand;
  if (is_aside) at_hand = last_;
  count_under(base);
  std::vector<Totals> changes =
      pass(objects, verdict_only ? Extra::needed_removals : Extra::removals, literals);
  if (at_hand) last_ = std::move(*at_hand);
  return changes;
}

std::vector<GranuleEngine::Totals> GranuleEngine::changes_by_addition(const std::vector<int>& base) {
  const auto pass_over = [&](const std::vector<std::uint32_t>& objects) {
    Literals outside = all_literals_;
    for (std::size_t i = 0; i < outside.size(); ++i) outside[i] &= ~last_.subset[i];
    return pass(objects, Extra::additions, outside);
  };
  const auto can_fall = [&](std::uint32_t object) { return last_.counts[object] != least_[object]; };
  const Literals subset = objects_.literals_of(base);
  if (!last_.additions.empty() && Difference(last_.subset, subset).empty()) {
    // A forward step changes the part of only those objects that have the new attribute. If they are few,
    // it is cheaper to take their old part out and put their new one in than to start over.
    const Difference come(subset, last_.subset);
    std::vector<std::uint32_t> touched = objects_where(can_fall);
    const std::size_t open = touched.size();
    std::erase_if(touched, [&](std::uint32_t object) { return !come.meets(objects_.literals.row(object)); });
    if (3 * touched.size() <= open) {
      std::vector<Totals> changes = std::move(last_.additions);
      const std::vector<Totals> before = pass_over(touched);
      move_to(base);
      const std::vector<Totals> after = pass_over(touched);
      for (std::size_t i = 0; i < changes.size(); ++i) {
        changes[i].conflicts += after[i].conflicts - before[i].conflicts;
        changes[i].logs += after[i].logs - before[i].logs;
      }
      return last_.additions = std::move(changes);
    }
  }
  move_to(base);
  return last_.additions = pass_over(objects_where(can_fall));
}

GranuleEngine::Totals GranuleEngine::totals_of(const std::vector<int>& attributes) {
  // Every search asks for these two, which must not displace the counts of the subset that it works on.
  if (attributes.size() == objects_.attributes) return least_totals_;
  if (attributes.empty()) return totals_of_nothing();
  count_under(attributes);
  return totals_of_counts(last_.counts);
}

GranuleEngine::Totals GranuleEngine::totals_of_counts(const std::vector<std::int64_t>& counts) const {
  Totals totals;
  for (std::size_t object = 0; object < counts.size(); ++object) {
    totals.conflicts += objects_.weights[object] * counts[object];
    totals.logs += objects_.weights[object] * logs_.view()(counts[object]);
  }
  return totals;
}

GranuleEngine::Totals GranuleEngine::totals_of_nothing() const {
  Totals totals{rows_ * rows_, rows_ * logs_.view()(rows_)};
  std::vector<std::int64_t> class_sizes;
  for (std::size_t object = 0; object < objects_.classes.size(); ++object) {
    const std::size_t of_class = objects_.classes[object];
    class_sizes.resize(std::max(class_sizes.size(), of_class + 1));
    class_sizes[of_class] += objects_.weights[object];
  }
  for (const std::int64_t size : class_sizes) totals.conflicts -= size * size;
  return totals;
}

Score GranuleEngine::score_of(Totals totals) const {
  const double entropy = static_cast<double>(rows_ * logs_.view()(rows_) - totals.logs) / logs_.unit() /
                         static_cast<double>(rows_);
  return {.value = objects_.classes.empty() ? entropy : static_cast<double>(totals.conflicts),
          .conflicts = totals.conflicts};
}

}  // namespace roughcut::formal
