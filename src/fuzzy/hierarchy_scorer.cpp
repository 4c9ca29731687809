#include <algorithm>
#include <optional>

#include "fuzzy/engines.hpp"
#include "fuzzy/hierarchy_terms.hpp"
#include "parallel/record.hpp"
#include "parallel/slice.hpp"

namespace roughcut {
namespace {

bool same_attribute(const Member& a, const Member& b) {
  return a.attribute == b.attribute;
}

bool ends_with(const Subset& whole, const Subset& tail) {
  return tail.size() <= whole.size() &&
         std::equal(tail.rbegin(), tail.rend(), whole.rbegin(), same_attribute);
}

/// Each attribute's hierarchy stays on the rank that owns the column, and candidates are scored where their
/// hierarchy is. Every rank has the base's. Weights change nothing under `min`.
class HierarchyScorer : public FuzzyScorer {
 public:
  HierarchyScorer(const Run& run, const Scoring& scoring, Table& attributes, const Tuning& tuning)
      : run_(run),
        comm_(run.comm),
        slice_seconds_(tuning.slice_seconds),
        scoring_(scoring),
        measure_(scoring),
        threads_(run.comm.most_threads()),
        owners_(attributes.owners),
        attributes_(convert_own_columns(attributes, [&](Column column) {
          return close_line(make_line(std::move(column), scoring.relation), scoring.relation);
        })) {}

  Traits traits() const override {
    Traits traits = traits_of(scoring_.measure, static_cast<int>(attributes_.size()), scoring_.rows(), 1e-9);
    traits.lookahead = comm_.size() * static_cast<int>(threads_);
    traits.scores_apart = true;
    return traits;
  }

  std::vector<Score> score(const Request& request) override { return score_in_slices(request); }

  void advance(const Request& request, Bookmark& bookmark) override {
    Slice slice(comm_, slice_seconds_);
    move_base_to(request.base);
    const std::vector<Subset>& extensions = request.extensions;
    const std::size_t done = bookmark.scores.size();
    const auto is_tail_of_first = [&](const Subset& extension) {
      return ends_with(extensions.front(), extension);
    };
    if (extensions.front().size() > 2 && !ends_with(chain_members_, extensions.front()) &&
        std::all_of(extensions.begin(), extensions.end(), is_tail_of_first)) {
      chain_members_ = extensions.front();
      chain_.assign(chain_members_.size(), {});
      unbuilt_ = chain_.size();
    }
    while (unbuilt_ > 0) {
      extend_chain();
      if (slice.is_over()) return;
    }

    if (const Digest digest = Digest().with(request); digest != at_hand_) {
      at_hand_ = digest;
      found_.assign(extensions.size(), std::nullopt);
    }
    std::vector<std::vector<Candidate>> queues(comm_.size());
    for (std::size_t index = done; index < extensions.size(); ++index) {
      if (found_[index]) continue;
      Candidate candidate{index, pieces_of(extensions[index])};
      const int worker = candidate.pieces.size() == 1 ? candidate.pieces.front().holder
                                                      : static_cast<int>(index % comm_.size());
      queues[worker].push_back(std::move(candidate));
    }
    const std::vector<double> base_terms =
        request.with_errors ? measure_.terms(joined_with_base(nullptr)) : std::vector<double>();
    std::vector<Score> own_scores;
    std::size_t longest = 0;
    for (const auto& queue : queues) longest = std::max(longest, queue.size());
    for (std::size_t first = 0; first < longest; first += threads_) {
      run_.monitor.progress(static_cast<double>(done + first * comm_.size()) /
                            static_cast<double>(extensions.size()));
      score_round(queues, first, base_terms, own_scores);
      if (first + threads_ < longest && slice.is_over()) break;
    }
    const auto by_rank = comm_.all_gather(own_scores);
    for (int rank = 0; rank < comm_.size(); ++rank) {
      for (std::size_t i = 0; i < by_rank[rank].size(); ++i) found_[queues[rank][i].index] = by_rank[rank][i];
    }
    for (const std::optional<Score>& score : std::span(found_).subspan(done)) {
      if (!score) break;
      bookmark.scores.push_back(*score);
    }
  }

  RowReport report_rows(const Subset& subset) override {
    move_base_to(subset);
    return comm_.is_coordinator() ? measure_.report(joined_with_base(nullptr)) : RowReport{};
  }

 private:
  /// A stored hierarchy, which only its holder can read.
  struct Piece {
    int holder;
    const Hierarchy* hierarchy;
  };
  struct Candidate {
    std::size_t index;
    std::vector<Piece> pieces;
  };

  Piece attribute_piece(const Member& member) const {
    return {owners_[member.attribute], &attributes_[member.attribute]};
  }
  Piece chain_piece(std::size_t first) const {
    return {static_cast<int>(first % comm_.size()), &chain_[first]};
  }

  std::vector<Piece> pieces_of(const Subset& extension) const {
    if (extension.size() > 1 && ends_with(chain_members_, extension))
      return {chain_piece(chain_.size() - extension.size())};
    std::vector<Piece> pieces;
    pieces.reserve(extension.size());
    for (const Member& member : extension) pieces.push_back(attribute_piece(member));
    return pieces;
  }

  /// Every rank calls this in the same order. The copy is whole on `destination` alone.
  Hierarchy fetch(const Piece& piece, int destination) const {
    if (comm_.rank() == destination) {
      if (piece.holder == destination) return *piece.hierarchy;
      auto order = comm_.receive<std::vector<std::uint32_t>>(piece.holder);
      return {scoring_.rows(), scoring_.relation.floor, std::move(order),
              comm_.receive<std::vector<double>>(piece.holder)};
    }
    if (comm_.rank() == piece.holder) {
      comm_.send(piece.hierarchy->order, destination);
      comm_.send(piece.hierarchy->links, destination);
    }
    return {};
  }

  Hierarchy joined_with_base(const Hierarchy* other) const {
    if (other != nullptr) return base_members_.empty() ? *other : meet(base_, *other);
    return base_members_.empty() ? all_related(scoring_.rows(), scoring_.relation.floor) : base_;
  }

  /// Searches grow their base at its end, which costs one meet an attribute.
  void move_base_to(const Subset& base) {
    if (base.size() < base_members_.size() ||
        !std::equal(base_members_.begin(), base_members_.end(), base.begin(), same_attribute)) {
      base_members_.clear();
    }
    while (base_members_.size() < base.size()) {
      const Member& member = base[base_members_.size()];
      Hierarchy next{scoring_.rows(), scoring_.relation.floor, attributes_[member.attribute].order,
                     attributes_[member.attribute].links};
      comm_.broadcast(next.order, owners_[member.attribute]);
      comm_.broadcast(next.links, owners_[member.attribute]);
      base_ = joined_with_base(&next);
      base_members_.push_back(member);
    }
  }

  /// The chain is the meet of every tail of its members, spread over the ranks. A backward pass asks for just
  /// these, so it takes O(m) meets and not O(m²). This adds the next longer tail.
  void extend_chain() {
    run_.monitor.progress(1 - static_cast<double>(unbuilt_) / static_cast<double>(chain_.size()));
    const std::size_t first = --unbuilt_;
    const int holder = chain_piece(first).holder;
    chain_[first] = fetch(attribute_piece(chain_members_[first]), holder);
    if (first + 1 == chain_.size()) return;
    const Hierarchy rest = fetch(chain_piece(first + 1), holder);
    if (holder == comm_.rank()) chain_[first] = meet(chain_[first], rest);
  }

  /// Scores one candidate on each thread of each rank. Pieces arrive one at a time, so memory stays O(n) a
  /// thread.
  void score_round(const std::vector<std::vector<Candidate>>& queues, std::size_t first,
                   const std::vector<double>& base_terms, std::vector<Score>& own_scores) const {
    const auto round_of = [&](int rank) {
      const std::span<const Candidate> rest =
          std::span(queues[rank]).subspan(std::min(first, queues[rank].size()));
      return rest.first(std::min(threads_, rest.size()));
    };
    const std::span<const Candidate> own = round_of(comm_.rank());
    std::vector<Hierarchy> joined(own.size());
    std::vector<Hierarchy> arrived(own.size());
    for (std::size_t piece = 0, left = 1; left > 0; ++piece) {
      left = 0;
      for (int rank = 0; rank < comm_.size(); ++rank) {
        const std::span<const Candidate> round = round_of(rank);
        for (std::size_t i = 0; i < round.size(); ++i) {
          if (piece >= round[i].pieces.size()) continue;
          Hierarchy copy = fetch(round[i].pieces[piece], rank);
          if (rank == comm_.rank()) arrived[i] = std::move(copy);
          ++left;
        }
      }
#pragma omp parallel for schedule(dynamic)
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (piece < own[i].pieces.size())
          joined[i] = piece == 0 ? joined_with_base(&arrived[i]) : meet(joined[i], arrived[i]);
      }
    }
    own_scores.resize(own_scores.size() + own.size());
#pragma omp parallel for schedule(dynamic)
    for (std::size_t i = 0; i < own.size(); ++i) {
      own_scores[first + i] = measure_.score(
          measure_.terms(own[i].pieces.empty() ? joined_with_base(nullptr) : std::move(joined[i])),
          base_terms);
    }
  }

  Run run_;
  const Comm& comm_;
  double slice_seconds_;
  const Scoring& scoring_;
  HierarchyMeasure measure_;
  std::size_t threads_;
  std::vector<int> owners_;
  std::vector<Hierarchy> attributes_;
  Subset base_members_;
  Hierarchy base_;
  Subset chain_members_;
  std::vector<Hierarchy> chain_;
  std::size_t unbuilt_ = 0;
  /// The last request, and its scores so far. Ranks find them out of order, and a bookmark takes them in
  /// order.
  Digest at_hand_;
  std::vector<std::optional<Score>> found_;
};

}  // namespace

std::unique_ptr<FuzzyScorer> make_hierarchy_scorer(const Run& run, const Scoring& scoring, Table& attributes,
                                                   const Tuning& tuning) {
  return std::make_unique<HierarchyScorer>(run, scoring, attributes, tuning);
}

}  // namespace roughcut
