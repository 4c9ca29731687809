#pragma once

#include <optional>

#include "fuzzy/block_terms.hpp"
#include "fuzzy/grouping.hpp"

namespace roughcut {

struct PointScore {
  /// Empty if the work looked likely to pass its limit.
  std::optional<double> value;
  /// In pairs times attributes.
  std::int64_t work = 0;
};

/// Scores a subset without a floor from just the blocks that can matter. Equal rows count as one point, and
/// boxes around the points tell which blocks are all zero, or hold no nearer row than is known.
/// `grouping` is by the whole subset, and `axes` are its members that are not discrete.
template <class Real>
PointScore score_points(const Scoring& scoring, const BlockMeasure& measure, Grouping& grouping,
                        std::span<const WeightedAxis> axes, double most_work);

}  // namespace roughcut
