#pragma once

#include <optional>

#include "exact_sum.hpp"
#include "fuzzy/block_terms.hpp"
#include "fuzzy/grouping.hpp"
#include "parallel/comm.hpp"

namespace roughcut {

struct PointScore {
  /// This rank's part of the sum of the rows' terms. Empty if the work looked likely to pass its limit.
  std::optional<ExactSum> terms;
  /// In pairs times attributes.
  std::int64_t work = 0;
};

/// Scores a subset without a floor from just the blocks that can matter. Equal rows count as one point, and
/// boxes around the points tell which blocks are all zero, or hold no nearer row than is known.
/// `grouping` is by the whole subset, and `axes` are its members that are not discrete. The ranks of the
/// `crew` all have the same arguments, and share the work without a message.
template <class Real>
PointScore score_points(const Scoring& scoring, const BlockMeasure& measure, Grouping& grouping,
                        std::span<const WeightedAxis> axes, double most_work, const Comm& crew);

}  // namespace roughcut
