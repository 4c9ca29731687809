#pragma once

#include <functional>
#include <vector>

#include "search/scorer.hpp"

namespace roughcut {

/// What a move must clear. It qualifies if gain − cost − z × SE is above 0, and the best of that plus `bonus`
/// wins.
struct Hurdle {
  double cost = 0;
  double z = 0;
  double bonus = 0;

  double margin(const Score& score) const { return score.gain - cost - z * score.gain_error; }
};

struct Runner {
  Subset move;
  Hurdle hurdle;
  /// Over the rows that it ran for.
  Score score = {};
  /// False once it surely loses, or surely fails to qualify.
  bool running = true;
};

enum class Finish {
  /// Those still running at the end have their exact scores.
  exact,
  /// The same, unless one surely qualifies; that ends the race.
  on_qualifying,
  /// Ends when the leader surely qualifies and is about as good as any, or when all are within
  /// `indifference`.
  when_settled,
};

/// Scores moves on a growing sample of rows, each against all rows, and drops those that are surely behind.
/// An engine that cannot sample scores them all on all rows. `announce` is told the runners left and the
/// sample.
void race(Scorer& scorer, const Subset& base, std::vector<Runner>& runners, Finish finish,
          double indifference, const std::function<void(std::size_t, std::size_t)>& announce);

/// From this many rows, the samples of a search that estimates have their full size.
inline constexpr std::size_t fewest_estimated_rows = 16384;

/// Whether a table is so large that the default method estimates its scores.
bool is_past_exact_size(const Scorer::Traits& traits);

/// Answers from a fixed sample each request that names none, so that time grows linearly with the rows. A
/// score is taken as the target's known entropy less the subset's gain on it, which varies less than the
/// terms do.
class Estimator : public Scorer {
 public:
  Estimator(Scorer& engine, double target_entropy) : engine_(engine), target_entropy_(target_entropy) {}

  Traits traits() const override { return engine_.traits(); }
  std::vector<Score> score(const Request& request) override;

 private:
  Scorer& engine_;
  double target_entropy_;
};

/// Hides an engine's ability to sample.
class Exhaustive : public Scorer {
 public:
  explicit Exhaustive(Scorer& engine) : engine_(engine) {}

  Traits traits() const override {
    Traits traits = engine_.traits();
    traits.smallest_sample = 0;
    return traits;
  }
  std::vector<Score> score(const Request& request) override { return engine_.score(request); }

 private:
  Scorer& engine_;
};

}  // namespace roughcut
