#include "fuzzy/block_engine.hpp"

#include <omp.h>

#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "fuzzy/block_terms.hpp"
#include "fuzzy/panel_exchange.hpp"
#include "ledger.hpp"

namespace roughcut {
namespace {

/// The most cells of a panel, and the most totals for it. With two of each in flight this is about 32 MB.
constexpr std::size_t panel_budget = 1 << 20;
/// Extensions that share one build of the base's block. More would push their totals out of the cache.
constexpr std::size_t most_extensions_a_pass = 256;

std::size_t divide_up(std::size_t count, std::size_t by) {
  return (count + by - 1) / by;
}

template <class Real>
class Engine : public BlockEngine {
  static constexpr std::size_t lanes = strip_rows<Real>;

 public:
  Engine(const World& world, const Scoring& scoring, int attributes, Progress progress, const Tuning& tuning)
      : world_(world),
        tuning_(tuning),
        scoring_(scoring),
        measure_(scoring),
        layout_(scoring, world.size()),
        progress_(std::move(progress)),
        // The totals of n rows must fit 63 bits, and a tile's the 52 of a double.
        fraction_bits_(std::min(44, 62 - static_cast<int>(std::bit_width(scoring.rows())))),
        most_threads_(world.most_threads()),
        attributes_(attributes) {
    // Number each group by one member's row position. Most tiles then hold a narrow range of numbers, and the
    // kernel can skip the same-group test.
    std::vector<std::uint32_t> name_of_group(scoring.rows());
    for (std::uint32_t row = 0; row < scoring.rows(); ++row)
      name_of_group[scoring.groups[row]] = layout_.seat(row);
    for (const std::uint32_t row : layout_.residents(world.rank())) {
      classes_.cells.push_back(static_cast<Real>(scoring.target.classes[row]));
      groups_.cells.push_back(static_cast<Real>(name_of_group[scoring.groups[row]]));
      target_.cells.push_back(scoring.has_fuzzy_target()
                                  ? static_cast<Real>((scoring.target.ranks[row] - 0.5) / target_width)
                                  : 0);
    }
  }

  Traits traits() const override {
    return traits_of(scoring_.measure, static_cast<int>(attributes_.size()), scoring_.rows(), 1e-6);
  }

  void set_attribute(int attribute, const Encoding& whole, int owner) override {
    attributes_[attribute] = deal_rows<Real>(world_, layout_, whole, owner);
  }

  std::vector<Score> score(const Request& request) override { return score_in_slices(request); }

  void advance(const Request& request, Bookmark& bookmark) override {
    const std::size_t all_rows = scoring_.rows();
    const GroupSizes sizes = layout_.group_sizes();
    const std::size_t first = bookmark.scores.size();
    const std::size_t count = request.extensions.size();
    Batch batch = bookmark.state.empty() ? Batch(0, batch_size(count - first))
                                         : Batch(bookmark.state, world_.is_coordinator());
    const std::size_t size = batch.tallies.size();
    Sweep work{
        request.base, {&request.extensions[first], &request.extensions[first] + size}, measure_.tally()};
    if (request.with_errors) work.extensions.emplace_back();
    work.queries = {batch.next_row, std::min(all_rows, batch.next_row + slice_rows(work))};
    work.share_done = [&](double share) {
      const double rows = static_cast<double>(work.queries.first) +
                          share * static_cast<double>(work.queries.end - work.queries.first);
      return (static_cast<double>(first) + static_cast<double>(size) * rows / sizes.rows) /
             static_cast<double>(count);
    };
    sweep(work, [&](const Outcome& outcome) {
      add_terms(outcome, request.with_errors, sizes, batch.tallies, batch.open);
    });
    // The ranks' partial entropies.
    bookmark.state = batch.as_state();
    world_.sum(bookmark.state);
    bookmark.state.front() = static_cast<std::int64_t>(work.queries.end);
    if (work.queries.end < all_rows) return;
    for (const GainTally& sums : Batch(std::exchange(bookmark.state, {}), true).tallies)
      bookmark.scores.push_back(sums.score(sizes));
  }

  std::vector<double> row_terms(const Subset& subset) override {
    std::vector<double> terms(world_.is_coordinator() ? scoring_.rows() : 0);
    each_row(subset, measure_.tally(),
             [&](std::uint32_t row, RowTotals totals) { terms[row] = measure_.term(row, totals); });
    return terms;
  }

  RowReport report_rows(const Subset& subset) override {
    const std::vector<double> zeros(world_.is_coordinator() ? scoring_.rows() : 0);
    RowReport report{row_terms(subset), zeros, std::vector(scoring_.classes(), zeros)};
    each_row(subset, measure_.lower_tally(),
             [&](std::uint32_t row, RowTotals totals) { report.lower[row] = 1 - totals[0]; });
    each_row(subset, Tally::nearest_by_class, [&](std::uint32_t row, RowTotals totals) {
      for (std::size_t label = 0; label < scoring_.classes(); ++label)
        report.upper[label][row] = totals[label];
    });
    return report;
  }

 private:
  /// One trip of a stretch of query rows past all residents.
  struct Sweep {
    const Subset& base;
    std::vector<Subset> extensions;
    Tally tally;
    Stretch queries = {};
    bool coordinator_owns_all = false;
    std::function<double(double)> share_done = [](double share) { return share; };
  };

  /// A panel's totals, on their way to its owner.
  struct Outcome {
    Panel panel;
    /// For each row of the panel, in travel order.
    std::vector<std::size_t> lane_of;
    std::size_t extensions;
    std::size_t bins;
    double unit;
    std::vector<std::int64_t> cells;
    Transfer transfer;

    std::size_t offset(std::size_t strip, std::size_t extension) const {
      return (strip * extensions + extension) * bins * lanes;
    }
    RowTotals totals(std::size_t i, std::size_t extension) const {
      return {&cells[offset(lane_of[i] / lanes, extension) + lane_of[i] % lanes], lanes, unit};
    }
  };

  /// How many of the extensions that are `left` go through the rows together.
  std::size_t batch_size(std::size_t left) const {
    const std::size_t rows = std::min(scoring_.rows(), usual_panel_rows());
    const std::size_t most =
        std::max<std::size_t>(1, panel_budget / (rows * measure_.bins(measure_.tally())));
    // A slice is at least a strip for each thread.
    const std::size_t in_a_slice = 32 + tuning_.slice_work * world_.size() / (lanes * scoring_.rows());
    return divide_up(left, divide_up(left, std::min(most, in_a_slice)));
  }

  /// The attributes that each pair of rows is compared on, the class among them.
  static std::size_t members_of(const Sweep& work) {
    std::size_t members = 1 + work.base.size();
    for (const Subset& extension : work.extensions) members += extension.size();
    return members;
  }

  std::size_t slice_rows(const Sweep& work) const {
    const std::size_t rows =
        tuning_.slice_work * most_threads_ * world_.size() / (members_of(work) * scoring_.rows());
    const std::size_t unit = rows < usual_panel_rows() ? lanes * most_threads_ : usual_panel_rows();
    return std::max(unit, rows / unit * unit);
  }

  std::size_t usual_panel_rows() const { return std::max<std::size_t>(512, 4 * lanes * most_threads_); }

  std::vector<Operand<Real>> operands(Cargo<Real>& cargo, const Subset& subset) const {
    std::vector<Operand<Real>> all;
    all.reserve(subset.size());
    for (const Member& member : subset)
      all.push_back(cargo.operand(attributes_[member.attribute], member.weight));
    return all;
  }

  void each_row(const Subset& subset, Tally tally,
                const std::function<void(std::uint32_t, RowTotals)>& note) const {
    sweep({subset, {Subset{}}, tally, {0, scoring_.rows()}, true}, [&](const Outcome& outcome) {
      for (std::size_t i = 0; i < outcome.lane_of.size(); ++i)
        note(layout_.travel_order()[outcome.panel.first + i], outcome.totals(i, 0));
    });
  }

  /// Calls `finish` on each panel's owner. While a panel is computed, the next one and the last one's totals
  /// travel.
  void sweep(const Sweep& work, const std::function<void(const Outcome&)>& finish) const {
    Cargo<Real> cargo;
    const std::vector<Operand<Real>> base = operands(cargo, work.base);
    std::vector<std::vector<Operand<Real>>> extensions;
    extensions.reserve(work.extensions.size());
    for (const Subset& extension : work.extensions) extensions.push_back(operands(cargo, extension));
    const BlockTask<Real> task{
        .tnorm = scoring_.relation.tnorm,
        .floor = static_cast<Real>(scoring_.relation.floor),
        .tally = work.tally,
        .bins = measure_.bins(work.tally),
        .fraction_bits = fraction_bits_,
        .residents = classes_.cells.size(),
        .classes = cargo.operand(classes_),
        .groups = !takes_maximum(work.tally) && scoring_.measure == Measure::loo_entropy
                      ? cargo.operand(groups_)
                      : Operand<Real>{},
        .target = cargo.operand(target_),
        .base = base,
        .extensions = extensions};

    const std::size_t affordable =
        2 * panel_budget / std::max(cargo.planes().size(), extensions.size() * task.bins);
    // A short stretch is cut so that several ranks own a panel, and share the terms.
    const std::size_t a_rank =
        std::max(most_threads_, divide_up(work.queries.end - work.queries.first, lanes * world_.size()));
    std::vector<Panel> panels = layout_.panels(
        work.queries, std::clamp(std::min(a_rank, affordable / lanes) * lanes, lanes, usual_panel_rows()));
    std::array<TravellingPanel<Real>, 2> travelling;
    std::array<Outcome, 2> outcomes{};
    const auto send_off = [&](std::size_t k) {
      const std::uint32_t* order = layout_.travel_order().data();
      std::vector<std::uint32_t> rows(order + panels[k].first, order + panels[k].end);
      // Strips of one class let the kernel skip that class's tiles.
      std::sort(rows.begin(), rows.end(),
                [&](std::uint32_t a, std::uint32_t b) { return layout_.seat(a) < layout_.seat(b); });
      travelling[k % 2].send_off(world_, layout_, cargo, std::move(rows));
    };
    const auto collect = [&](Outcome& outcome) {
      outcome.transfer.wait();
      if (outcome.panel.owner == world_.rank()) finish(outcome);
    };

    send_off(0);
    for (std::size_t k = 0; k < panels.size(); ++k) {
      if (k + 1 < panels.size()) send_off(k + 1);
      if (work.coordinator_owns_all) panels[k].owner = 0;
      travelling[k % 2].transfer.wait();
      Outcome& outcome = outcomes[k % 2];
      open_outcome(outcome, panels[k], travelling[k % 2], task);
      compute(task, travelling[k % 2], outcome, [&](double share) {
        travelling[(k + 1) % 2].transfer.nudge();
        outcomes[(k + 1) % 2].transfer.nudge();
        progress_(work.share_done((static_cast<double>(k) + share) / static_cast<double>(panels.size())));
      });
      count_work(
          static_cast<std::int64_t>((panels[k].end - panels[k].first) * task.residents * members_of(work)));
      send_to_owner(outcome, work.tally);
      if (k > 0) collect(outcomes[(k - 1) % 2]);
    }
    collect(outcomes[(panels.size() - 1) % 2]);
  }

  void open_outcome(Outcome& outcome, const Panel& panel, const TravellingPanel<Real>& queries,
                    const BlockTask<Real>& task) const {
    outcome.panel = panel;
    outcome.extensions = task.extensions.size();
    outcome.bins = task.bins;
    outcome.unit = std::ldexp(1.0, -fraction_bits_);
    outcome.cells.assign(outcome.offset(queries.strips(), 0), 0);
    outcome.lane_of.clear();
    if (panel.owner != world_.rank()) return;
    const std::vector<std::uint32_t>& rows = queries.rows();
    const auto by_seat = [&](std::uint32_t a, std::uint32_t b) { return layout_.seat(a) < layout_.seat(b); };
    for (std::size_t place = panel.first; place < panel.end; ++place) {
      outcome.lane_of.push_back(
          std::lower_bound(rows.begin(), rows.end(), layout_.travel_order()[place], by_seat) - rows.begin());
    }
  }

  void compute(const BlockTask<Real>& task, const TravellingPanel<Real>& queries, Outcome& outcome,
               const std::function<void(double)>& between_passes) const {
    // With few rows, threads split the extensions too.
    const std::size_t count = task.extensions.size();
    const std::size_t threads = omp_get_max_threads();
    const std::size_t parts =
        std::clamp(divide_up(threads, queries.strips()), divide_up(count, most_extensions_a_pass), count);
    const std::size_t passes = queries.strips() * parts;
#pragma omp parallel for schedule(dynamic)
    for (std::size_t pass = 0; pass < passes; ++pass) {
      const std::size_t strip = pass / parts;
      const std::size_t first = pass % parts * count / parts;
      BlockTask<Real> part = task;
      part.extensions = task.extensions.subspan(first, (pass % parts + 1) * count / parts - first);
      tally_blocks(part, queries.strip(strip), &outcome.cells[outcome.offset(strip, first)]);
      if (omp_get_thread_num() == 0)
        between_passes(static_cast<double>(pass + 1) / static_cast<double>(passes));
    }
  }

  void send_to_owner(Outcome& outcome, Tally tally) const {
    if (world_.size() == 1) return;
    std::int64_t* cells = outcome.cells.data();
    const bool is_owner = outcome.panel.owner == world_.rank();
    MPI_Ireduce(is_owner ? MPI_IN_PLACE : cells, is_owner ? cells : nullptr,
                static_cast<int>(outcome.cells.size()), MPI_INT64_T, takes_maximum(tally) ? MPI_MAX : MPI_SUM,
                outcome.panel.owner, MPI_COMM_WORLD, outcome.transfer.start());
  }

  /// With errors, the outcome's last extension is the empty one, from whose terms the gains are taken.
  void add_terms(const Outcome& outcome, bool with_errors, const GroupSizes& sizes,
                 std::span<GainTally> tallies, std::vector<OpenGroup>& open) const {
    const std::size_t first = outcome.panel.first;
    const std::size_t rows = outcome.lane_of.size();
    const auto term = [&](std::size_t i, std::size_t extension) {
      return measure_.term(layout_.travel_order()[first + i], outcome.totals(i, extension));
    };
    std::vector<double> base_terms;
    for (std::size_t i = 0; with_errors && i < rows; ++i) base_terms.push_back(term(i, tallies.size()));
#pragma omp parallel for schedule(static) if (tallies.size() * rows > 10000)
    for (std::size_t extension = 0; extension < tallies.size(); ++extension) {
      GainTally tally = tallies[extension];
      OpenGroup group = open[extension];
      for (std::size_t i = 0; i < rows; ++i) {
        const double value = term(i, extension);
        tally.terms.add(value);
        if (!with_errors) continue;
        group = {group.gain + (base_terms[i] - value), group.rows + 1};
        if (!layout_.ends_group(first + i)) continue;
        tally.add_group(group.gain, group.rows, sizes);
        group = {};
      }
      tallies[extension] = tally;
      open[extension] = group;
    }
  }

  const World& world_;
  Tuning tuning_;
  const Scoring& scoring_;
  BlockMeasure measure_;
  RowLayout layout_;
  Progress progress_;
  int fraction_bits_;
  std::size_t most_threads_;
  Resident<Real> classes_;
  Resident<Real> groups_;
  Resident<Real> target_;
  std::vector<Resident<Real>> attributes_;
};

}  // namespace

std::unique_ptr<BlockEngine> make_block_engine(const World& world, const Scoring& scoring, int attributes,
                                               Precision precision, Progress progress, const Tuning& tuning) {
  if (precision == Precision::float32)
    return std::make_unique<Engine<float>>(world, scoring, attributes, std::move(progress), tuning);
  return std::make_unique<Engine<double>>(world, scoring, attributes, std::move(progress), tuning);
}

}  // namespace roughcut
