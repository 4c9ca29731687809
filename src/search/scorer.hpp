#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

namespace roughcut {

/// An attribute, folded in `weight` times.
struct Member {
  int attribute = 0;
  int weight = 1;

  auto operator<=>(const Member&) const = default;
};

/// An attribute that stands twice has the sum of its weights.
using Subset = std::vector<Member>;

/// The weight of an extension's member that takes its attribute out of the base. See `Traits::removals`.
inline constexpr int taken_out = -1;

/// Asks for the scores of `base` joined with each extension. Engines build the base once for all of them.
struct Request {
  Subset base;
  std::vector<Subset> extensions;
  /// Whether each score needs its `gain` and `gain_error`.
  bool with_errors = false;
  /// With removals: all that matters is whether each raises the base's `conflicts`, so an engine may stop
  /// counting once it does, and may leave `value` wrong.
  bool verdict_only = false;
  /// Whether the scores only serve to rank the extensions. Local blocks then leave out most rows.
  bool at_a_glance = false;
  /// Local blocks only: the extensions' attributes that the base lacks have their rows shuffled.
  bool shuffled = false;

  /// The same request for at most `count` of the extensions, from `first` on.
  Request part(std::size_t first, std::size_t count) const {
    const auto some = std::span(extensions).subspan(first, std::min(count, extensions.size() - first));
    return {base, {some.begin(), some.end()}, with_errors, verdict_only, at_a_glance, shuffled};
  }
};

struct Score {
  double value = 0;
  /// With errors: the mean fall of the rows' terms from the base's, and that mean's standard error.
  double gain = 0;
  double gain_error = 0;
  /// Of scores that tie, the one with the least of this is best: the number of blocks, say.
  std::int64_t tie_break = 0;
  /// See `Traits::counts_conflicts`.
  std::int64_t conflicts = 0;
  /// The rows averaged over, if the engine may sample them.
  std::size_t rows = 0;
  /// The standard error of `value`, from the same engines.
  double value_error = 0;
};

/// How far a request has got. It holds for any number of ranks and threads, so a checkpoint can store it.
struct Bookmark {
  /// Of the extensions that are finished, in order.
  std::vector<Score> scores;
  /// The engine's own, for those under way.
  std::vector<std::int64_t> state;
};

/// All that a search knows of a measure, its engine and the ranks.
class Scorer {
 public:
  struct Traits {
    int attributes = 0;
    std::size_t rows = 0;
    /// Scores this close tie.
    double tolerance = 1e-9;
    bool higher_is_better = false;
    /// Whether adding an attribute never worsens the score.
    bool monotone = false;
    /// How many extensions cost no more time than one. Backward search looks that far ahead.
    int lookahead = 1;
    /// Whether scores have `conflicts`: a count that never rises as a subset grows, and equals that of all
    /// attributes exactly when the subset is sufficient. Reducts are then decided on it, not on `value`.
    bool counts_conflicts = false;
    /// Whether the engine takes requests whose extensions are each one member of the base, `taken_out`.
    /// For engines that score all of those much faster than one at a time.
    bool removals = false;
    /// If not 0, rows are related only within blocks of this size, which depend on a request's base. A
    /// subset's own score is then that of a request with the subset as its base.
    std::size_t block_rows = 0;
    /// Whether an extension's score, and a bookmark's `state`, owe nothing to the request's other extensions.
    bool scores_apart = false;
  };

  virtual ~Scorer() = default;
  virtual Traits traits() const = 0;
  /// A score for each extension.
  virtual std::vector<Score> score(const Request& request) = 0;
  /// Does about a second more of the request, which is finished once the bookmark has all its scores.
  virtual void advance(const Request& request, Bookmark& bookmark) { bookmark.scores = score(request); }

  double value_of(const Subset& subset) { return score({subset, {Subset{}}}).front().value; }

 protected:
  /// `score`, for an engine that has its own `advance`.
  std::vector<Score> score_in_slices(const Request& request) {
    Bookmark bookmark;
    while (bookmark.scores.size() < request.extensions.size()) advance(request, bookmark);
    return std::move(bookmark.scores);
  }
};

inline auto fields_of(Member& member) {
  auto& [attribute, weight] = member;
  return std::tie(attribute, weight);
}

inline auto fields_of(Request& request) {
  auto& [base, extensions, with_errors, verdict_only, at_a_glance, shuffled] = request;
  return std::tie(base, extensions, with_errors, verdict_only, at_a_glance, shuffled);
}

inline auto fields_of(Score& score) {
  auto& [value, gain, gain_error, tie_break, conflicts, rows, value_error] = score;
  return std::tie(value, gain, gain_error, tie_break, conflicts, rows, value_error);
}

inline auto fields_of(Bookmark& bookmark) {
  auto& [scores, state] = bookmark;
  return std::tie(scores, state);
}

}  // namespace roughcut
