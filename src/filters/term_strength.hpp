#pragma once

#include "filters/filters.hpp"

namespace roughcut {

struct TermStrengthSettings {
  /// Rows are related if the cosine of their sets of terms is at least this, which is above 0.
  double cosine;
  /// Of a longer table, only a seeded sample of this many rows is compared with all the others.
  std::size_t query_rows;
  std::uint64_t seed;
};

struct TermStrengthDetails {
  std::size_t query_rows = 0;
  /// Pairs of a query row and another row that is related to it.
  std::int64_t related_pairs = 0;
};

struct TermStrengths : TermStrengthDetails {
  Filtered filtered;
};

/// Each attribute is a term, present where its code is not 0.
TermStrengths term_strength(const InformationTable& table, const TermStrengthSettings& method,
                            const FilterSettings& settings);

}  // namespace roughcut
