#pragma once

#include <map>

#include "search/record.hpp"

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

}  // namespace roughcut
