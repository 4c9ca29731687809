#pragma once

#include <map>

#include "parallel/record.hpp"
#include "search/scorer.hpp"

namespace roughcut {

/// Remembers scores, so that searches at several thresholds pay once for the path that they share.
class Memo : public Scorer {
 public:
  explicit Memo(Scorer& engine) : engine_(engine) {}

  Traits traits() const override { return engine_.traits(); }
  std::vector<Score> score(const Request& request) override;

 private:
  Scorer& engine_;
  /// By hash, since backward elimination's subsets would take memory quadratic in the attributes.
  std::map<Digest, Score> known_;
};

/// Of all of a request but its extensions. Checkpoints of format 1 have the zero in their keys.
inline Digest digest_of_base(const Request& request) {
  const auto& [base, extensions, with_errors, verdict_only, at_a_glance, shuffled] = request;
  return Digest().with(base, at_a_glance, with_errors, shuffled, verdict_only, 0);
}

}  // namespace roughcut
