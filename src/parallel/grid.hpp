#pragma once

#include <memory>

#include "parallel/replicas.hpp"

namespace roughcut {

/// The ranks as Q *teams* of R consecutive ranks. A team holds one copy of a table, split R ways, and takes
/// 1/Q of the work on it.
class Grid {
 public:
  /// Collective. `team_size` is the same on all ranks, and divides their number. `ranks` must outlive the
  /// grid.
  Grid(const Comm& ranks, int team_size)
      : all_(ranks),
        team_(ranks.split(ranks.rank() / team_size)),
        peers_(ranks.split(ranks.rank() % team_size)),
        replicas_(*peers_) {}

  const Comm& all() const { return all_; }
  /// This rank's team.
  const Comm& team() const { return *team_; }
  /// The ranks that hold the same rows as this one, one of each team. Its rank there is its team's number.
  const Comm& peers() const { return *peers_; }
  /// Among the peers: those on one node hold their rows once.
  const Replicas& replicas() const { return replicas_; }

 private:
  const Comm& all_;
  std::unique_ptr<Comm> team_;
  std::unique_ptr<Comm> peers_;
  Replicas replicas_;
};

}  // namespace roughcut
