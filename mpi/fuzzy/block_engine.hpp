#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "fuzzy/encoding.hpp"
#include "fuzzy/scoring.hpp"
#include "world.hpp"

namespace roughcut {

/// Told, on the main thread, what share of a request is done.
using Progress = std::function<void(double)>;

enum class Precision { float32, float64 };

/// What the engines settle for themselves. Tests set these, to reach every path with a small table.
struct Tuning {
  std::optional<Precision> precision = {};
  /// Pairs of rows times attributes that a core gets through in about a second.
  std::size_t slice_work = 10'000'000'000;
  /// For the engines that end a slice by the clock.
  double slice_seconds = 0.5;
  /// With fewer rows, sorting them into points takes much of the time that it could save. Attributes of many
  /// values need six times as many.
  std::size_t fewest_point_rows = 1000;
  /// The share of all pairs and members past which a subset is left to blocks.
  double point_work_share = 0.75;
};

/// Scores subsets from similarity blocks. Each rank keeps its own tiles of rows and relates them to panels of
/// query rows that visit every rank. A request costs n² × members / ranks, and memory for a few panels. All
/// is collective.
class BlockEngine : public FuzzyScorer {
 public:
  /// Deals out the rows of an attribute that `owner` has whole, in place of any that had this number.
  virtual void set_attribute(int attribute, const Encoding& whole, int owner) = 0;
  /// Each row's term, on the coordinator.
  virtual std::vector<double> row_terms(const Subset& subset) = 0;
};

/// `scoring` must outlive the engine.
std::unique_ptr<BlockEngine> make_block_engine(const World& world, const Scoring& scoring, int attributes,
                                               Precision precision, Progress progress,
                                               const Tuning& tuning = {});

}  // namespace roughcut
