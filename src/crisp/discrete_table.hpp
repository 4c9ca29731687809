#pragma once

#include "crisp/shard.hpp"
#include "table/problem.hpp"

namespace roughcut {

/// A problem's attributes as codes. Only a column's owner has its coding and codes.
struct DiscreteColumns {
  std::vector<Coding> codings;
  std::vector<Codes> codes;
};

/// Refuses sparse attributes whose codes would not fit, shared among so many ranks.
void require_room_for_codes(const Table& attributes, std::size_t ranks);

/// Each owner discretises its columns. A numeric one that `given` names takes those cuts.
DiscreteColumns discretize(const Comm& comm, const Problem& problem, const DiscretizeSettings& settings,
                           const std::vector<Coding>& given = {});

/// Collective. Frees the problem's cells, and partitions the coded rows across the ranks.
Shard deal_rows(const Comm& comm, Problem& problem, std::vector<Codes> codes);

/// Collective. Gives the coordinator all codings, or just those that cut, and notes columns that got no cut.
void gather_codings(const Comm& comm, Problem& problem, std::vector<Coding>& codings, bool only_cuts);

}  // namespace roughcut
