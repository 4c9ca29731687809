#pragma once

#include <algorithm>

#include "context/granule_engine.hpp"

namespace roughcut::formal {

/// One thread's part of a pass: it counts objects' conflicts, and what a literal more or less would change.
class GranuleEngine::ConflictCounter {
 public:
  ConflictCounter(const GranuleEngine& engine, Extra extra, Literals candidates)
      : engine_(engine),
        objects_(engine.objects_),
        extra_(extra),
        candidates_(std::move(candidates)),
        wanted_(candidates_.size()),
        finder_(*engine.index_),
        changes_(extra == Extra::nothing ? 0 : objects_.literals.columns()) {}

  /// Sets the conflicts of `queries`. Neighbours that the subset does not tell apart share one granule.
  void count(std::span<const std::uint32_t> queries, std::span<std::int64_t> counts) {
    const Bits subset = engine_.last_.subset;
    for (std::size_t first = 0, end = 0; first < queries.size(); first = end) {
      const Bits row = objects_.literals.row(queries[first]);
      const std::int32_t own_class = objects_.class_of(queries[first]);
      do {
        ++end;
      } while (end < queries.size() && objects_.class_of(queries[end]) == own_class &&
               agree(row, objects_.literals.row(queries[end]), subset));
      const std::span<const std::uint32_t> alike = queries.subspan(first, end - first);
      std::int64_t count = engine_.last_.counts[alike.front()];
      if (extra_ == Extra::nothing || extra_ == Extra::additions) {
        const std::span<const Piece> granule = finder_.granule(row, subset, own_class);
        count = count_members(granule);
        if (extra_ == Extra::additions) try_additions(alike, granule, count);
      } else if (intersect(row, candidates_)) {
        try_removals(alike, finder_.near_misses(row, subset, own_class), count);
      }
      std::fill_n(&counts[first], alike.size(), count);
    }
  }

  /// By literal.
  const std::vector<Totals>& changes() const { return changes_; }

 private:
  /// Books what becomes of a count with a literal more, or less. A plain value, so that it stays in
  /// registers.
  struct Booking {
    Totals* by_literal;
    FixedLogs::View log;
    std::int64_t from;
    std::int64_t log_of_from;

    void add(std::size_t literal, std::int64_t weight, std::int64_t to) const {
      by_literal[literal].conflicts += weight * (to - from);
      by_literal[literal].logs += weight * (log(to) - log_of_from);
    }
  };

  static bool agree(Bits a, Bits b, Bits mask) {
    for (std::size_t i = 0; i < mask.size(); ++i) {
      if (((a[i] ^ b[i]) & mask[i]) != 0) return false;
    }
    return true;
  }

  void try_additions(std::span<const std::uint32_t> alike, std::span<const Piece> granule,
                     std::int64_t count) {
    const auto can_fall = [&](std::uint32_t object) { return count > engine_.least_[object]; };
    std::fill(wanted_.begin(), wanted_.end(), 0);
    for (const std::uint32_t object : alike) {
      if (!can_fall(object)) continue;
      for (std::size_t i = 0; i < wanted_.size(); ++i)
        wanted_[i] |= objects_.literals.row(object)[i] & candidates_[i];
    }
    const std::uint64_t* holders = finder_.holder_counts(granule, wanted_);
    const Booking booking = booking_from(count);
    for (const std::uint32_t object : alike) {
      if (!can_fall(object)) continue;
      const Bits row = objects_.literals.row(object);
      const std::int64_t weight = objects_.weights[object];
      for_each_bit(
          row.size(), [&](std::size_t i) { return row[i] & candidates_[i]; },
          [=](std::size_t literal) {
            booking.add(literal, weight, static_cast<std::int64_t>(holders[literal]));
          });
    }
  }

  void try_removals(std::span<const std::uint32_t> alike, std::span<const Piece> near, std::int64_t count) {
    if (near.empty()) return;
    const Bits row = objects_.literals.row(alike.front());
    for (std::size_t i = 0; i < wanted_.size(); ++i) wanted_[i] = row[i] & candidates_[i];
    const std::uint64_t* holders = finder_.holder_counts(near, wanted_);
    const std::int64_t all_near = count_members(near);
    const Booking booking = booking_from(count);
    std::int64_t weight = 0;
    for (const std::uint32_t object : alike) weight += objects_.weights[object];
    for_each_bit(
        row.size(), [&](std::size_t i) { return wanted_[i]; },
        [&](std::size_t literal) {
          const std::int64_t let_in = all_near - static_cast<std::int64_t>(holders[literal]);
          if (let_in == 0) return;
          booking.add(literal, weight, count + let_in);
          if (extra_ == Extra::needed_removals)
            candidates_[literal / 64] &= ~(std::uint64_t{1} << literal % 64);
        });
  }

  Booking booking_from(std::int64_t count) {
    return {changes_.data(), engine_.logs_.view(), count, engine_.logs_.view()(count)};
  }

  const GranuleEngine& engine_;
  const DistinctObjects& objects_;
  Extra extra_;
  Literals candidates_;
  Literals wanted_;
  GranuleIndex::Finder finder_;
  std::vector<Totals> changes_;
};

}  // namespace roughcut::formal
