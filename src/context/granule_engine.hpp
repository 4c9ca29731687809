#pragma once

#include <optional>

#include "context/fixed_logs.hpp"
#include "context/granule_index.hpp"
#include "parallel/run.hpp"
#include "search/scorer.hpp"

namespace roughcut::formal {

/// Scores subsets of a context's attributes: by granular entropy, or in a decision context by the number of
/// conflicts. All sums are whole numbers, so the bits depend on neither ranks, threads nor SIMD target.
///
/// Every node holds the packed context, and each rank finds the granules of its share of the objects. The
/// engine remembers each object's conflicts under the last subset, and passes over those that cannot have
/// changed.
class GranuleEngine : public Scorer {
 public:
  /// Collective. Counts whatever `under_all` leaves unknown. `under_start` spares work on subsets near it.
  GranuleEngine(DistinctObjects objects, const Run& run, const Conflicts& under_all = {},
                const Conflicts& under_start = {});

  Traits traits() const override;
  /// Collective. Weights above 1 mean nothing.
  std::vector<Score> score(const Request& request) override;

  /// Each object's conflicts under all attributes.
  std::vector<std::int64_t> conflict_counts() const;
  std::size_t distinct_objects() const { return objects_.size(); }

 private:
  using Literals = std::vector<std::uint64_t>;
  /// Sums over all objects, of conflicts and of their fixed-point logarithms.
  struct Totals {
    std::int64_t conflicts = 0;
    std::int64_t logs = 0;
  };
  /// A subset, and what is known under it.
  struct Counted {
    std::vector<int> attributes;
    Literals subset;
    std::vector<std::int64_t> counts;
    /// What adding each attribute would change, or empty.
    std::vector<Totals> additions;
  };
  /// What a pass finds besides the conflicts under its subset: the change from one attribute more, or less.
  enum class Extra { nothing, additions, removals, needed_removals };
  class ConflictCounter;

  template <class Test>
  std::vector<std::uint32_t> objects_where(const Test& test) const;
  void move_to(const std::vector<int>& attributes);
  void choose_index(std::size_t queries);
  std::vector<Totals> pass(const std::vector<std::uint32_t>& objects, Extra extra,
                           const Literals& candidates = {});
  void count_batch(std::span<const std::uint32_t> queries, Extra extra, const Literals& candidates,
                   const std::function<void(double)>& progress, std::vector<std::int64_t>& counts,
                   std::vector<std::int64_t>& changes) const;
  void count_under(const std::vector<int>& attributes);
  std::vector<Totals> changes_by_removal(const std::vector<int>& base, const std::vector<int>& candidates,
                                         bool verdict_only);
  std::vector<Totals> changes_by_addition(const std::vector<int>& base);
  Totals totals_of(const std::vector<int>& attributes);
  Totals totals_of_counts(const std::vector<std::int64_t>& counts) const;
  Totals totals_of_nothing() const;
  Score score_of(Totals totals) const;

  DistinctObjects objects_;
  Run run_;
  std::int64_t rows_;
  FixedLogs logs_;
  std::optional<GranuleIndex> index_;
  Literals all_literals_;
  /// Conflicts under all attributes, below which no subset's go.
  std::vector<std::int64_t> least_;
  Totals least_totals_;
  Counted last_;
};

}  // namespace roughcut::formal
