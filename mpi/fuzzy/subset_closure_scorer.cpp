#include <bit>
#include <limits>

#include "disjoint_sets.hpp"
#include "fuzzy/engines.hpp"
#include "fuzzy/hierarchy_terms.hpp"
#include "fuzzy/nearest_kernel.hpp"
#include "fuzzy/panel_exchange.hpp"

namespace roughcut {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Closes a subset's summed distance through its minimum spanning forest, which Borůvka's method builds from
/// row-partitioned blocks: at most log n rounds of n² × members / ranks, in O(n) memory.
class SubsetClosureScorer : public FuzzyScorer {
 public:
  SubsetClosureScorer(const World& world, const Scoring& scoring, DealtTable& attributes, bool through_blocks,
                      Progress progress)
      : world_(world),
        scoring_(scoring),
        measure_(scoring),
        layout_(scoring, world.size()),
        residents_(layout_.residents(world.rank())),
        progress_(std::move(progress)) {
    std::vector<Encoding> whole = convert_own_columns(
        attributes, [&](Column column) { return encode(std::move(column), scoring.relation); });
    for (std::size_t place = 0; place < whole.size(); ++place) {
      attributes_.push_back(
          deal_rows<double>(world, layout_, std::exchange(whole[place], {}), attributes.owners[place]));
    }
    if (through_blocks) blocks_ = make_block_engine(world, scoring, 1, Precision::float64, [](double) {});
  }

  Traits traits() const override {
    return traits_of(scoring_.measure, static_cast<int>(attributes_.size()), scoring_.rows(),
                     blocks_ ? 1e-6 : 1e-9);
  }

  std::vector<Score> score(const Request& request) override {
    const std::vector<double> base_terms =
        request.with_errors ? terms_of(request.base) : std::vector<double>();
    std::vector<Score> scores;
    for (const Subset& extension : request.extensions) {
      const double share = 1 / static_cast<double>(request.extensions.size());
      share_done_ = {share * static_cast<double>(scores.size()), share};
      Subset subset = request.base;
      subset.insert(subset.end(), extension.begin(), extension.end());
      const std::vector<double> terms = terms_of(subset);
      scores.push_back(world_.is_coordinator() ? measure_.score(terms, base_terms) : Score{});
    }
    return scores;
  }

  RowReport report_rows(const Subset& subset) override {
    Hierarchy closed = close(subset);
    return blocks_ ? blocks_->report_rows(deal_to_blocks(std::move(closed)))
                   : measure_.report(std::move(closed));
  }

 private:
  /// Whole on the coordinator alone.
  std::vector<double> terms_of(const Subset& subset) {
    Hierarchy closed = close(subset);
    if (blocks_) return blocks_->row_terms(deal_to_blocks(std::move(closed)));
    return world_.is_coordinator() ? measure_.terms(std::move(closed)) : std::vector<double>();
  }

  Subset deal_to_blocks(Hierarchy closed) {
    blocks_->set_attribute(
        0,
        {Shape::closed, world_.is_coordinator() ? closure_labels(std::move(closed)) : std::vector<double>()},
        0);
    return {{0}};
  }

  Hierarchy close(const Subset& subset) const {
    const std::size_t rows = scoring_.rows();
    const Relation& relation = scoring_.relation;
    if (subset.empty()) return all_related(rows, relation.floor);
    DisjointSets components(rows);
    std::vector<Edge> forest;
    // Each row's shortest edge out of its component. It stays the shortest for as long as it leads out.
    std::vector<Edge> shortest(rows);
    for (std::uint32_t row = 0; row < rows; ++row) shortest[row] = {row, row, 0};
    // An edge at the floor relates its rows no more than no edge does.
    const auto matters = [&](const Edge& edge) { return relation.similarity(edge.length) > relation.floor; };
    for (bool grew = true; grew && forest.size() + 1 < rows;) {
      std::vector<std::uint32_t> stale;
      for (const Edge& edge : shortest) {
        if (components.find(edge.from) == components.find(edge.to) && matters(edge))
          stale.push_back(edge.from);
      }
      find_shortest(subset, components, stale, shortest);
      std::vector<Edge> best(rows, {0, 0, infinity});
      for (const Edge& edge : shortest) {
        if (Edge& of_component = best[components.find(edge.from)]; edge.length < of_component.length)
          of_component = edge;
      }
      grew = false;
      for (const Edge& edge : best) {
        const std::uint32_t from = components.find(edge.from);
        const std::uint32_t to = components.find(edge.to);
        if (from == to || !matters(edge)) continue;
        components.join(from, to);
        forest.push_back(edge);
        grew = true;
      }
    }
    return close_forest(rows, std::move(forest), relation);
  }

  void find_shortest(const Subset& subset, DisjointSets& components,
                     const std::vector<std::uint32_t>& queries, std::vector<Edge>& shortest) const {
    constexpr std::size_t lanes = strip_rows<double>;
    Resident<double> labels;
    for (const std::uint32_t row : residents_) labels.cells.push_back(components.find(row));
    Cargo<double> cargo;
    const Operand<double> component = cargo.operand(labels);
    std::vector<Operand<double>> operands;
    for (const Member& member : subset)
      operands.push_back(cargo.operand(attributes_[member.attribute], member.weight));

    const std::size_t panel_rows = lanes * std::clamp<std::size_t>((1 << 16) / cargo.planes().size(), 1, 256);
    std::vector<double> distances(queries.size() + lanes);
    std::vector<double> places(distances.size());
    TravellingPanel<double> panel;
    for (std::size_t first = 0; first < queries.size(); first += panel_rows) {
      panel.send_off(world_, layout_, cargo,
                     {&queries[first], queries.data() + std::min(queries.size(), first + panel_rows)});
      panel.transfer.wait();
#pragma omp parallel for schedule(dynamic)
      for (std::size_t strip = 0; strip < panel.strips(); ++strip) {
        const std::size_t lane = first + strip * lanes;
        find_nearest_outside(operands, component, residents_.size(), panel.strip(strip), &distances[lane],
                             &places[lane]);
      }
      progress_(share_done_.first + share_done_.second / 2);
    }

    // Lengths are not negative, so their bits order as they do. Among equals the earliest seat wins, on any
    // ranks.
    std::vector<std::int64_t> lengths(queries.size());
    for (std::size_t i = 0; i < queries.size(); ++i) lengths[i] = std::bit_cast<std::int64_t>(distances[i]);
    world_.min(lengths);
    std::vector<std::int64_t> ends(queries.size(), std::numeric_limits<std::int64_t>::max());
    for (std::size_t i = 0; i < queries.size(); ++i) {
      if (distances[i] != std::bit_cast<double>(lengths[i])) continue;
      const std::uint32_t row = residents_[static_cast<std::size_t>(places[i])];
      ends[i] = std::int64_t{layout_.seat(row)} << 32 | row;
    }
    world_.min(ends);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      shortest[queries[i]] = {queries[i], static_cast<std::uint32_t>(ends[i]),
                              std::bit_cast<double>(lengths[i])};
    }
  }

  const World& world_;
  const Scoring& scoring_;
  HierarchyMeasure measure_;
  RowLayout layout_;
  std::vector<std::uint32_t> residents_;
  Progress progress_;
  /// The share of the request before the subset at hand, and that subset's share.
  std::pair<double, double> share_done_{0, 1};
  std::vector<Resident<double>> attributes_;
  std::unique_ptr<BlockEngine> blocks_;
};

}  // namespace

std::unique_ptr<FuzzyScorer> make_subset_closure_scorer(const World& world, const Scoring& scoring,
                                                        DealtTable& attributes, bool through_blocks,
                                                        Progress progress) {
  return std::make_unique<SubsetClosureScorer>(world, scoring, attributes, through_blocks,
                                               std::move(progress));
}

}  // namespace roughcut
