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
/// Pairs of rows times attributes in one step.
constexpr double exact_size = 2e11;
constexpr std::size_t estimate_rows = 4096;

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

  Outlook(const Runner& runner, std::size_t all_rows, double allowance) {
    const auto rows = static_cast<double>(runner.score.rows);
    const double seen = rows / static_cast<double>(all_rows);
    const double margin = runner.hurdle.margin(
        {.gain = runner.score.gain, .gain_error = runner.score.gain_error * std::sqrt(seen)});
    const double doubt = sure * runner.score.gain_error * std::sqrt(1 - seen);
    least = margin - doubt;
    most = margin + doubt + allowance * (1 - seen) / rows;
  }
};

/// Drops the runners that cannot matter any more, and says whether the race can end.
bool judge(const std::vector<Runner*>& field, std::size_t all_rows, Finish finish, double indifference) {
  const bool settles = finish == Finish::when_settled;
  const auto outlook_of = [&](const Runner* runner) {
    return Outlook(*runner, all_rows, settles ? unseen_bits / 2 : unseen_bits);
  };
  // Of those that surely qualify, the one with the best assured net gain.
  const Runner* leader = nullptr;
  double assured = 0;
  for (const Runner* runner : field) {
    const double least = outlook_of(runner).least;
    if (least > 0 && runner->hurdle.margin(runner->score) > 0 && least + runner->hurdle.bonus > assured) {
      leader = runner;
      assured = least + runner->hurdle.bonus;
    }
  }
  const double bar = settles ? std::max(assured / good_share, assured + indifference) : assured;
  bool has_rival = false;
  for (Runner* runner : field) {
    const double most = outlook_of(runner).most;
    // A runner that looks as if it qualifies is not given up for lack of proof.
    const bool may_qualify = most > (settles && runner->hurdle.margin(runner->score) <= 0 ? indifference : 0);
    runner->running =
        runner == leader || (may_qualify && (leader == nullptr || most + runner->hurdle.bonus >= bar));
    has_rival |= runner->running && runner != leader;
  }
  return leader != nullptr && (finish == Finish::on_qualifying || (settles && !has_rival));
}

}  // namespace

void race(Scorer& scorer, const Subset& base, std::vector<Runner>& runners, Finish finish,
          double indifference, const std::function<void(std::size_t, std::size_t)>& announce) {
  const Scorer::Traits traits = scorer.traits();
  // On a short table the first rounds would be most of it.
  const bool samples = traits.smallest_sample > 0 && 8 * traits.smallest_sample <= traits.rows;
  Request request{.base = base, .extensions = {}, .with_errors = true};
  request.sample_rows = samples ? traits.smallest_sample : traits.rows;
  while (true) {
    std::vector<Runner*> field;
    request.extensions.clear();
    for (Runner& runner : runners) {
      if (!runner.running) continue;
      field.push_back(&runner);
      request.extensions.push_back(runner.move);
    }
    if (field.empty()) return;
    announce(field.size(), request.sample_rows);
    const std::vector<Score> scores = scorer.score(request);
    for (std::size_t i = 0; i < field.size(); ++i) {
      if (request.first_row == 0) {
        field[i]->score = scores[i];
      } else {
        extend(field[i]->score, scores[i]);
      }
    }
    const std::size_t seen = field.front()->score.rows;
    if (!samples || seen == traits.rows || judge(field, traits.rows, finish, indifference)) return;
    request.first_row = seen;
    // A last stretch too short for a standard error joins this one.
    const std::size_t next =
        seen + std::max(traits.smallest_sample, seen / 2 / traits.smallest_sample * traits.smallest_sample);
    request.sample_rows = next + traits.smallest_sample > traits.rows ? traits.rows : next;
  }
}

bool is_past_exact_size(const Scorer::Traits& traits) {
  const auto rows = static_cast<double>(traits.rows);
  return traits.smallest_sample > 0 &&
         traits.rows >= 4 * std::max(estimate_rows, 4 * traits.smallest_sample) &&
         rows * rows * traits.attributes > exact_size;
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
