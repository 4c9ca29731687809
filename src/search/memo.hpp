#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "search/scorer.hpp"

namespace roughcut {

/// Remembers scores, so that searches at several thresholds pay once for the path that they share.
class Memo : public Scorer {
 public:
  explicit Memo(Scorer& engine) : engine_(engine) {}

  Traits traits() const override { return engine_.traits(); }
  std::vector<Score> score(const Request& request) override;

 private:
  /// A 128-bit hash, since backward elimination's subsets would take memory quadratic in the attributes.
  using Key = std::pair<std::uint64_t, std::uint64_t>;

  Scorer& engine_;
  std::map<Key, Score> known_;
};

}  // namespace roughcut
