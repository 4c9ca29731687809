#include "search/race.hpp"

#include <algorithm>
#include <cmath>

namespace roughcut {
namespace {

/// "Surely" means this many standard errors.
constexpr double sure = 3;
/// A sample's standard error knows nothing of rare rows that it missed, so they are allowed this much gain in
/// all.
constexpr double unseen_bits = 4;
/// A leader that surely has this share of the best gain will do: the search gets to the other moves later.
constexpr double good_share = 0.5;
/// What the few in front may cost, as a share of what the crowd does.
constexpr double ahead_share = 0.5;
/// Pairs of rows times attributes in one step.
constexpr double exact_size = 2e11;
/// A narrow table's exact steps take as long as this many attributes would, since their base is most of the
/// work.
constexpr int least_width = 64;
constexpr std::size_t estimate_rows = fewest_estimated_rows / 4;

/// Adds the score of further rows.
void extend(Score& score, const Score& more) {
  const auto before = static_cast<double>(score.rows);
  const auto added = static_cast<double>(more.rows);
  score.rows += more.rows;
  score.value = (score.value * before + more.value * added) / (before + added);
  score.gain = (score.gain * before + more.gain * added) / (before + added);
  const double spread = std::pow(score.gain_error * before, 2) + std::pow(more.gain_error * added, 2);
  score.gain_error = std::sqrt(spread) / (before + added);
}

/// Where a runner's margin over its hurdle will surely lie once all rows are in.
struct Outlook {
  double least;
  double most;
  /// The most that the rows seen so far speak for.
  double hope;

  Outlook(const Runner& runner, std::size_t all_rows, double allowance) {
    const auto rows = static_cast<double>(runner.score.rows);
    const double seen = rows / static_cast<double>(all_rows);
    const double margin = runner.hurdle.margin(
        {.gain = runner.score.gain, .gain_error = runner.score.gain_error * std::sqrt(seen)});
    const double doubt = sure * runner.score.gain_error * std::sqrt(1 - seen);
    least = margin - doubt;
    hope = margin + doubt;
    most = hope + allowance * (1 - seen) / rows;
  }
};

class Race {
 public:
  Race(Scorer& scorer, const Subset& base, std::vector<Runner>& runners, Finish finish, double indifference)
      : scorer_(scorer),
        traits_(scorer.traits()),
        base_(base),
        finish_(finish),
        settles_(finish == Finish::when_settled),
        indifference_(indifference) {
    for (Runner& runner : runners) field_.push_back(&runner);
  }

  void run(const std::function<void(std::size_t, std::size_t)>& announce) {
    for (Field group = field_; !group.empty(); group = next_group()) {
      const std::size_t seen = group.front()->score.rows;
      Request request{.base = base_,
                      .extensions = {},
                      .with_errors = true,
                      .sample_rows = next_stop(seen),
                      .first_row = seen};
      for (const Runner* runner : group) request.extensions.push_back(runner->move);
      announce(group.size(), request.sample_rows);
      const std::vector<Score> scores = scorer_.score(request);
      if (!samples()) {
        for (std::size_t i = 0; i < group.size(); ++i) group[i]->score = scores[i];
        return;
      }
      for (std::size_t i = 0; i < group.size(); ++i) extend(group[i]->score, scores[i]);
      if (judge()) return;
      if (seen == 0) pick_front();
    }
  }

 private:
  using Field = std::vector<Runner*>;

  /// On a short table the first rounds would be most of it.
  bool samples() const { return traits_.smallest_sample > 0 && 8 * traits_.smallest_sample <= traits_.rows; }
  bool has_finished(const Runner* runner) const { return runner->score.rows == traits_.rows; }
  Outlook outlook_of(const Runner* runner) const {
    return {*runner, traits_.rows, settles_ ? unseen_bits / 2 : unseen_bits};
  }

  /// All runners pause at the same rows, so that those who are level can go on together.
  std::size_t next_stop(std::size_t seen) const {
    if (!samples()) return traits_.rows;
    const std::size_t unit = traits_.smallest_sample;
    // On the largest tables a stretch takes long, so it pays to look more often.
    const std::size_t next = seen + std::max(unit, seen / (settles_ ? 4 : 2) / unit * unit);
    // A last stretch too short for a standard error joins this one.
    return next + unit > traits_.rows ? traits_.rows : next;
  }

  /// Drops the runners that cannot matter any more, and says whether the race can end.
  bool judge() {
    // Of those that surely qualify, the one with the best assured net gain.
    const Runner* leader = nullptr;
    double assured = 0;
    for (const Runner* runner : field_) {
      const double least = outlook_of(runner).least;
      if (least > 0 && runner->hurdle.margin(runner->score) > 0 && least + runner->hurdle.bonus > assured) {
        leader = runner;
        assured = least + runner->hurdle.bonus;
      }
    }
    const double bar = settles_ ? std::max(assured / good_share, assured + indifference_) : assured;
    bool has_rival = false;
    for (Runner* runner : field_) {
      if (runner == leader || has_finished(runner)) continue;
      const double most = outlook_of(runner).most;
      // A runner that looks as if it qualifies is not given up for lack of proof.
      const bool may_qualify =
          most > (settles_ && runner->hurdle.margin(runner->score) <= 0 ? indifference_ : 0);
      runner->running = may_qualify && (leader == nullptr || most + runner->hurdle.bonus >= bar);
      has_rival |= runner->running;
    }
    std::erase_if(field_, [](const Runner* runner) { return !runner->running; });
    return leader != nullptr && (finish_ == Finish::on_qualifying || (settles_ && !has_rival));
  }

  /// After the first round, the most promising few of a large field.
  void pick_front() {
    const std::size_t few = 4 + base_.size();
    if (field_.size() <= 4 * few) return;
    front_ = field_;
    std::stable_sort(front_.begin(), front_.end(), [&](const Runner* a, const Runner* b) {
      return outlook_of(a).hope + a->hurdle.bonus > outlook_of(b).hope + b->hurdle.bonus;
    });
    front_.resize(few);
  }

  /// Of all rows up to the group's next stop, in attributes times rows.
  double cost_so_far(const Field& group) const {
    return static_cast<double>(next_stop(group.front()->score.rows) * (2 * base_.size() + 1 + group.size()));
  }

  /// The front runs ahead while that is cheap, since the crowd can go as soon as a leader's gain is sure.
  Field next_group() {
    std::size_t fewest = traits_.rows;
    for (const Runner* runner : field_) fewest = std::min(fewest, runner->score.rows);
    Field crowd = field_;
    std::erase_if(crowd,
                  [&](const Runner* runner) { return has_finished(runner) || runner->score.rows > fewest; });
    std::erase_if(front_, [&](const Runner* runner) { return has_finished(runner) || !runner->running; });
    const bool goes_ahead = !front_.empty() && cost_so_far(front_) < ahead_share * cost_so_far(crowd);
    return goes_ahead ? front_ : crowd;
  }

  Scorer& scorer_;
  Scorer::Traits traits_;
  const Subset& base_;
  Finish finish_;
  bool settles_;
  double indifference_;
  /// Those still running.
  Field field_;
  Field front_;
};

}  // namespace

void race(Scorer& scorer, const Subset& base, std::vector<Runner>& runners, Finish finish,
          double indifference, const std::function<void(std::size_t, std::size_t)>& announce) {
  Race(scorer, base, runners, finish, indifference).run(announce);
}

bool is_past_exact_size(const Scorer::Traits& traits) {
  const auto rows = static_cast<double>(traits.rows);
  return traits.smallest_sample > 0 &&
         traits.rows >= 4 * std::max(estimate_rows, 4 * traits.smallest_sample) &&
         rows * rows * std::max(traits.attributes, least_width) > exact_size;
}

std::vector<Score> Estimator::score(const Request& request) {
  if (request.sample_rows != 0) return engine_.score(request);
  const std::size_t sample = std::max(estimate_rows, 4 * traits().smallest_sample);
  Request from_nothing{.base = {}, .extensions = {}, .with_errors = true, .sample_rows = sample};
  for (const Subset& extension : request.extensions) {
    Subset& whole = from_nothing.extensions.emplace_back(request.base);
    whole.insert(whole.end(), extension.begin(), extension.end());
  }
  const std::vector<Score> totals = engine_.score(from_nothing);
  std::vector<Score> scores =
      request.with_errors ? engine_.score({request.base, request.extensions, true, sample}) : totals;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    scores[i].value = std::max(0.0, target_entropy_ - totals[i].gain);
    scores[i].value_error = totals[i].gain_error;
  }
  return scores;
}

}  // namespace roughcut
