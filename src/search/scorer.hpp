#pragma once

#include <compare>
#include <cstddef>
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

/// Asks for the scores of `base` joined with each extension. Engines build the base once for all of them.
struct Request {
  Subset base;
  std::vector<Subset> extensions;
  /// Whether each score needs its `gain` and `gain_error`.
  bool with_errors = false;
  /// If not 0, an engine may average over just this many seeded rows, each still compared with all rows.
  std::size_t sample_rows = 0;
};

struct Score {
  double value = 0;
  /// With errors: the mean fall of the rows' terms from the base's, and that mean's standard error.
  double gain = 0;
  double gain_error = 0;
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
  };

  virtual ~Scorer() = default;
  virtual Traits traits() const = 0;
  /// A score for each extension.
  virtual std::vector<Score> score(const Request& request) = 0;

  double value_of(const Subset& subset) { return score({subset, {Subset{}}}).front().value; }
};

}  // namespace roughcut
