#include "fuzzy/point_scorer.hpp"

#include <set>
#include <utility>

#include "fuzzy/point_walk.hpp"
#include "ledger.hpp"

namespace roughcut {
namespace {

/// Of the attributes that every rank needs whole for one request. Each thread copies as many.
constexpr std::size_t most_shared_cells = 1 << 24;
/// There is no safe point within a subset, so a rank takes on some seconds of work at most.
constexpr double most_work_a_subset = 4e10;
/// In place of a value's bits.
constexpr std::int64_t left_to_blocks = -1;

class PointScorer : public FuzzyScorer {
 public:
  PointScorer(const World& world, const Scoring& scoring, std::unique_ptr<FuzzyScorer> blocks,
              std::vector<Axis> axes, std::vector<int> owners, Precision precision, const Tuning& tuning)
      : world_(world),
        scoring_(scoring),
        measure_(scoring),
        blocks_(std::move(blocks)),
        axes_(std::move(axes)),
        owners_(std::move(owners)),
        score_points_(precision == Precision::float32 ? score_points<float> : score_points<double>),
        tuning_(tuning),
        cores_(world.most_threads() * world.size()) {
    for (const Axis& axis : axes_) has_axis_.push_back(axis.codes.empty() ? 0 : 1);
    world.max(has_axis_);
  }

  Traits traits() const override { return blocks_->traits(); }
  RowReport report_rows(const Subset& subset) override { return blocks_->report_rows(subset); }
  std::vector<Score> score(const Request& request) override { return score_in_slices(request); }

  /// The state is a value's bits for each extension that has been tried, and then the state of the blocks.
  void advance(const Request& request, Bookmark& bookmark) override {
    const std::set<int> shared = attributes_to_share(request);
    if (!suits(request, shared)) return blocks_->advance(request, bookmark);
    std::vector<std::int64_t>& state = bookmark.state;
    const std::size_t count = request.extensions.size();
    if (state.size() < count) {
      share(shared);
      try_some(request, state);
    } else {
      advance_blocks(request, state);
    }
    if (state.size() != count || std::find(state.begin(), state.end(), left_to_blocks) != state.end()) return;
    for (const std::int64_t bits : std::exchange(state, {}))
      bookmark.scores.push_back({.value = __builtin_bit_cast(double, bits), .rows = scoring_.rows()});
  }

 private:
  struct Points {
    Grouping grouping;
    std::vector<WeightedAxis> axes = {};
  };

  static std::set<int> attributes_to_share(const Request& request) {
    std::set<int> shared;
    for (const Member& member : request.base) shared.insert(member.attribute);
    for (const Subset& extension : request.extensions) {
      for (std::size_t i = 0; i + 1 < extension.size(); ++i) shared.insert(extension[i].attribute);
    }
    return shared;
  }

  bool suits(const Request& request, const std::set<int>& shared) const {
    return !request.with_errors && (shared.size() + 1) * scoring_.rows() <= most_shared_cells;
  }

  void share(const std::set<int>& wanted) {
    for (const int attribute : shared_) {
      if (!wanted.contains(attribute) && owners_[attribute] != world_.rank()) axes_[attribute] = {};
    }
    for (const int attribute : wanted) {
      if (shared_.contains(attribute)) continue;
      world_.broadcast(axes_[attribute].codes, owners_[attribute]);
      world_.broadcast(axes_[attribute].positions, owners_[attribute]);
    }
    shared_ = wanted;
  }

  bool has_axes(const Subset& subset) const {
    return std::all_of(subset.begin(), subset.end(),
                       [&](const Member& member) { return has_axis_[member.attribute] != 0; });
  }

  void join(Points& points, const Subset& subset) const {
    for (const Member& member : subset) {
      const Axis& axis = axes_[member.attribute];
      refine(points.grouping, axis);
      if (!axis.is_discrete()) points.axes.push_back({&axis, member.weight});
    }
  }

  /// Past this, blocks are as fast: they run at a higher rate, and share the base among the extensions.
  double most_work(const Request& request, const Subset& extension) const {
    const std::size_t members = extension.size() + request.base.size() / (extension.empty() ? 1 : 8);
    const auto rows = static_cast<double>(scoring_.rows());
    // Blocks seek the nearest rows among the other classes alone.
    const double share = tuning_.point_work_share / (takes_maximum(measure_.tally()) ? 2 : 1);
    return std::min(most_work_a_subset,
                    share * rows * rows * static_cast<double>(std::max<std::size_t>(1, members)));
  }

  /// A forward search's base only grows.
  const Points& points_of_base(const Subset& base) {
    const bool goes_on =
        !base_.empty() &&
        std::mismatch(base_.begin(), base_.end(), base.begin(), base.end()).first == base_.end();
    if (!goes_on) base_points_ = {as_one_point(scoring_.rows())};
    join(base_points_, {base.begin() + (goes_on ? std::ssize(base_) : 0), base.end()});
    base_ = base;
    return base_points_;
  }

  void try_some(const Request& request, std::vector<std::int64_t>& state) {
    const auto affordable = static_cast<std::size_t>(static_cast<double>(tuning_.slice_work) /
                                                     most_work(request, request.extensions[state.size()]));
    const std::span<const Subset> extensions =
        std::span(request.extensions)
            .subspan(state.size(), std::min(request.extensions.size() - state.size(),
                                            cores_ * std::max<std::size_t>(1, affordable)));
    std::vector<std::size_t> mine;
    for (std::size_t i = 0; has_axes(request.base) && i < extensions.size(); ++i) {
      const int owner = extensions[i].empty() ? 0 : owners_[extensions[i].back().attribute];
      if (owner == world_.rank() && has_axes(extensions[i])) mine.push_back(i);
    }
    std::vector<std::int64_t> values(extensions.size(), left_to_blocks);
    if (!mine.empty()) {
      const Points& base = points_of_base(request.base);
      std::int64_t work = 0;
#pragma omp parallel reduction(+ : work)
      {
        Points points;
#pragma omp for schedule(dynamic)
        for (const std::size_t i : mine) {
          points = base;
          join(points, extensions[i]);
          const PointScore score = score_points_(scoring_, measure_, points.grouping, points.axes,
                                                 most_work(request, extensions[i]));
          if (score.value) values[i] = as_bits(*score.value);
          work += score.work;
        }
      }
      count_work(work);
    }
    world_.max(values);
    state.insert(state.end(), values.begin(), values.end());
  }

  void advance_blocks(const Request& request, std::vector<std::int64_t>& state) const {
    Request rest{request.base, {}};
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < request.extensions.size(); ++i) {
      if (state[i] != left_to_blocks) continue;
      places.push_back(i);
      rest.extensions.push_back(request.extensions[i]);
    }
    Bookmark inner{{}, {state.begin() + static_cast<std::ptrdiff_t>(request.extensions.size()), state.end()}};
    blocks_->advance(rest, inner);
    for (std::size_t i = 0; i < inner.scores.size(); ++i) state[places[i]] = as_bits(inner.scores[i].value);
    state.resize(request.extensions.size());
    state.insert(state.end(), inner.state.begin(), inner.state.end());
  }

  /// No measure is negative but by rounding.
  static std::int64_t as_bits(double value) {
    return __builtin_bit_cast(std::int64_t, std::max(0.0, value));
  }

  const World& world_;
  const Scoring& scoring_;
  BlockMeasure measure_;
  std::unique_ptr<FuzzyScorer> blocks_;
  std::vector<Axis> axes_;
  std::vector<int> owners_;
  std::vector<std::int64_t> has_axis_;
  decltype(&score_points<float>) score_points_;
  Tuning tuning_;
  std::size_t cores_;
  std::set<int> shared_;
  Subset base_;
  Points base_points_;
};

}  // namespace

bool suits_points(const Scoring& scoring, const Tuning& tuning) {
  return scoring.relation.floor == 0 && scoring.measure != Measure::loo_entropy &&
         !scoring.has_fuzzy_target() && scoring.rows() >= tuning.fewest_point_rows &&
         2 * scoring.rows() <= most_shared_cells;
}

std::unique_ptr<FuzzyScorer> make_point_scorer(const World& world, const Scoring& scoring,
                                               std::unique_ptr<FuzzyScorer> blocks, std::vector<Axis> axes,
                                               std::vector<int> owners, Precision precision,
                                               const Tuning& tuning) {
  return std::make_unique<PointScorer>(world, scoring, std::move(blocks), std::move(axes), std::move(owners),
                                       precision, tuning);
}

}  // namespace roughcut
