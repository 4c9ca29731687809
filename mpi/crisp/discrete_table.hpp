#pragma once

#include "crisp/shard.hpp"
#include "problem.hpp"
#include "table/sparse.hpp"

namespace roughcut {

/// A problem's attributes as codes. Only a column's owner has its coding and codes.
struct DiscreteColumns {
  std::vector<Coding> codings;
  std::vector<Codes> codes;
};

/// Each owner discretises its columns. A numeric one that `given` names takes those cuts. `sparse` is that of
/// `prepare`, if any.
DiscreteColumns discretize(const World& world, const Problem& problem, const DiscretizeSettings& settings,
                           const std::vector<Coding>& given = {}, const SparseColumns& sparse = {});

/// Collective. Frees the problem's cells, and partitions the coded rows across the ranks.
Shard deal_rows(const World& world, Problem& problem, std::vector<Codes> codes);

/// Collective. Gives the coordinator all codings, or just those that cut, and notes columns that got no cut.
void gather_codings(const World& world, Problem& problem, std::vector<Coding>& codings, bool only_cuts);

/// A table ready for the coordinator to find reducts or rules in.
struct GranularProblem {
  Problem problem;
  /// These two are whole on the coordinator alone.
  std::vector<Coding> codings;
  Granules granules;
};

/// Collective. Loads the job's arguments, and prepares, restricts and discretises them as the options say.
GranularProblem load_granules(Job& job);

/// `preparing_options`, less those that mean nothing to granules.
OptionGroup granule_options();

/// Adds the dependency of the target on all attributes, if there is one, the cuts, and `describe_problem`.
void describe_granules(const Job& job, const GranularProblem& table, Json& document);

/// The names of some of a problem's attributes.
std::vector<std::string> names_of(const Problem& problem, const std::vector<int>& attributes);

}  // namespace roughcut
