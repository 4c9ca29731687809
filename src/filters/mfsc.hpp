#pragma once

#include "filters/filters.hpp"

namespace roughcut {

struct FeatureSpace {
  std::string name;
  std::vector<int> attributes;
};

struct MfscSettings {
  /// No attribute is in two. Spaces for the attributes in none are found by clustering.
  std::vector<FeatureSpace> spaces = {};
  /// The SU at which an attribute joins another's cluster, and that at which it is dropped in its favour.
  double link;
  double redundancy;
  /// st: a vote below this counts 0.
  double least_vote;
  std::size_t row_clusters;
  std::size_t most_rounds;
  std::uint64_t seed;
};

struct Vote {
  int space;
  double value;
};

inline auto fields_of(Vote& vote) {
  return std::tie(vote.space, vote.value);
}

struct MfscDetails {
  std::vector<FeatureSpace> spaces = {};
  /// For each attribute, the votes that make up its score.
  std::vector<std::vector<Vote>> votes = {};
  /// How many attributes each round left.
  std::vector<std::size_t> survivors = {};
};

struct MfscResult : MfscDetails {
  /// An attribute's relevance is its votes in the first round, and its score those that settled its fate.
  Filtered filtered;
};

/// Multi-view feature selection by clustering, after Ma (2017), as docs/filters.md reads it.
MfscResult mfsc(InformationTable& table, const MfscSettings& method, const FilterSettings& settings);

}  // namespace roughcut
