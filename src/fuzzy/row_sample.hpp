#pragma once

#include <cstdint>
#include <vector>

#include "fuzzy/scoring.hpp"

namespace roughcut {

/// The rows on which local blocks are built. Rare classes are kept whole and common ones are thinned, and
/// each class is weighted back to its share of the table. It depends on the target and the seed alone.
struct RowSample {
  /// The table's rows, by class and then by row.
  std::vector<std::uint32_t> rows;
  /// The table's scoring, cut down to those rows.
  Scoring scoring;
  /// For each class, the rows that one of its sampled rows stands for, scaled to a mean of 1.
  std::vector<double> class_weights;
  /// Places in `rows`, in a seeded order in which every stretch has its share of each class.
  std::vector<std::uint32_t> shuffled;
};

/// The size of the sample, unless blocks are larger.
std::size_t usual_sample_rows(const Target& target);

/// The default of --block-rows.
std::size_t usual_block_rows(const Target& target);

/// Draws about `size` rows, or takes all if there are no more.
RowSample draw_sample(const Scoring& scoring, std::size_t size);

}  // namespace roughcut
