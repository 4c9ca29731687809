#pragma once

#include "filters/variable.hpp"

namespace roughcut {

struct Terms {
  /// In the order of their bytes.
  std::vector<std::string> words;
  /// For each, whether this rank's rows have it.
  std::vector<Variable> presence;
  /// How many words were left out for being in too few rows.
  std::size_t too_rare = 0;
};

/// Collective. Deals out the texts of a categorical column, and splits them into terms. A term is in at least
/// `least_rows` rows, but not in all.
Terms find_terms(const Comm& comm, std::size_t rows, const Column& column, std::size_t least_rows);

}  // namespace roughcut
