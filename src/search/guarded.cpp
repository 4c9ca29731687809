#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "search/additive.hpp"
#include "search/race.hpp"
#include "search/walk.hpp"

namespace roughcut {
namespace {

constexpr int heaviest_weight = 1 << 16;
/// The work that screening pairs may take, in pairs of rows: about a second and a half of one core.
constexpr double pair_budget = 2e10;
/// What turning a row's sums into a term costs, in the same unit.
constexpr double term_cost = 400;
constexpr double fewest_pair_terms = 320'000;
constexpr std::size_t smallest_sample = 64;
constexpr std::size_t pairs_confirmed = 16;
constexpr std::size_t pairs_at_once = 1 << 14;
/// The share of false finds that score tests allow: among attributes taken as relevant, and among weak picks.
constexpr double relevance_level = 0.02;
constexpr double weak_level = 0.01;
/// All attributes at once are only three tries, and noise makes them lose.
constexpr double all_at_once_z = 2;
constexpr std::size_t most_runners_up = 3;

/// Keeps members of weight 0, which are no part of the relation, from an engine.
class WeightedOnly : public Scorer {
 public:
  explicit WeightedOnly(Scorer& engine) : engine_(engine) {}

  Traits traits() const override { return engine_.traits(); }
  std::vector<Score> score(const Request& request) override {
    Request weighted = request;
    std::erase_if(weighted.base, [](const Member& member) { return member.weight == 0; });
    return engine_.score(weighted);
  }

 private:
  Scorer& engine_;
};

class GuardedSearch {
 public:
  GuardedSearch(Scorer& scorer, const SearchSettings& settings, bool estimates, AdditiveModel* additive)
      : walk_(scorer, settings),
        selection_(walk_.selection),
        estimates_(estimates),
        additive_(additive),
        relevant_(walk_.traits.attributes) {}

  Selection run() {
    if (additive_ != nullptr) find_relevant();
    walk_.add_required();
    // Scores cannot fall below 0, so one within λ of it leaves nothing to gain.
    while (walk_.beats_threshold(selection_.value) &&
           (try_singles() || try_heavy() || try_pairs() || try_all())) {
    }
    selection_.stop = why_stopped();
    if (walk_.settings.direction == Direction::forward_backward) prune();
    if (additive_ != nullptr && walk_.beats_threshold(selection_.value)) add_weak_columns();
    walk_.fill_count(true, [&](const Score& score) {
      return Hurdle{walk_.settings.threshold, single_z()}.margin(score) > walk_.traits.tolerance;
    });
    find_leaks();
    keep_useful_runners_up();
    if (estimates_) selection_.value_error = walk_.try_extensions({Subset{}}).front().value_error;
    return std::move(selection_);
  }

 private:
  /// The standard errors that the best of so many tries must clear: about the most that chance gives. A first
  /// pick claims that the table holds any signal at all, and needs more.
  double z_for(std::size_t tries, double least) const {
    const double by_chance = std::sqrt(2 * std::log(std::max(1.0, static_cast<double>(tries))));
    return std::max(least, by_chance + (selection_.chosen.empty() ? 0.6 : 0));
  }
  double single_z() const { return z_for(walk_.traits.attributes, selection_.chosen.empty() ? 2.5 : 2); }

  int weight_of(int attribute) const {
    for (const Member& member : selection_.chosen) {
      if (member.attribute == attribute) return member.weight;
    }
    return 0;
  }

  void run_race(const Subset& base, std::vector<Runner>& runners, Finish finish,
                const std::string& task) const {
    race(walk_.scorer, base, runners, estimates_ ? Finish::when_settled : finish, walk_.settings.threshold,
         [&](std::size_t left, std::size_t rows) {
           walk_.settings.announce(fmt::format("{}, {} candidates on {} rows", task, left, rows));
         });
  }

  std::vector<Runner> race_moves(const std::vector<Subset>& moves, double z) const {
    const double threshold = walk_.settings.threshold;
    std::vector<Runner> runners;
    runners.reserve(moves.size());
    for (const Subset& move : moves) {
      const bool strengthens = weight_of(move.front().attribute) > 0;
      // z is there to keep noise out, and a relevant attribute is known to be none.
      const bool relevant = move.size() == 1 && relevant_[move.front().attribute];
      runners.push_back({move, strengthens
                                   ? Hurdle{threshold, 0, threshold}
                                   : Hurdle{static_cast<double>(move.size()) * threshold, relevant ? 0 : z}});
    }
    run_race(selection_.chosen, runners, Finish::exact, fmt::format("step {}", selection_.steps.size() + 1));
    return runners;
  }

  /// Takes the move with the best net gain, if one qualifies.
  bool take_best(const std::vector<Runner>& runners, const std::string& note) {
    const Runner* best = nullptr;
    double best_net = 0;
    for (const Runner& runner : runners) {
      const double margin = runner.hurdle.margin(runner.score);
      if (runner.running && margin > walk_.traits.tolerance &&
          margin + runner.hurdle.bonus > best_net + walk_.traits.tolerance) {
        best = &runner;
        best_net = margin + runner.hurdle.bonus;
      }
    }
    if (best == nullptr) return false;
    if (best->move.size() == 1 && weight_of(best->move.front().attribute) == 0) {
      for (const Runner& runner : runners) {
        // One that left the race early has just an estimate.
        if (runner.score.gain > (runner.running ? 1 : 2) * runner.score.gain_error)
          offer_runner_up({best->move.front().attribute, runner.move.front().attribute, runner.score.gain,
                           best->score.gain});
      }
    }
    for (const Member& member : best->move) {
      const bool last = &member == &best->move.back();
      const Score score = last && !estimates_ ? best->score : walk_.try_extensions({{member}}).front();
      Step& step = walk_.add(member, score.value);
      step.note = note;
      if (last) step.gain_error = best->score.gain_error;
      if (!estimates_) continue;
      step.value_error = score.value_error;
      if (best->move.size() == 1) step.gain = best->score.gain;
    }
    return true;
  }

  /// From the latest attribute to the first, removes each that gains the others no more than λ.
  void prune() {
    const Subset latest_first(selection_.chosen.rbegin(), selection_.chosen.rend());
    for (const Member& member : latest_first) {
      if (walk_.is_required(member.attribute)) continue;
      const Subset rest = walk_.chosen_without(member.attribute);
      std::vector<Runner> alone{{{member}, {walk_.settings.threshold}}};
      run_race(rest, alone, Finish::on_qualifying, "pruning");
      if (!walk_.beats_threshold(alone.front().score.gain))
        walk_.remove(member.attribute, walk_.scorer.value_of(rest));
    }
  }

  /// The p-value that makes this many finds, much as by Benjamini and Hochberg. The first needs more.
  double p_limit(double level, std::size_t finds) const {
    return level * (static_cast<double>(finds) - 0.75) / walk_.traits.attributes;
  }

  /// By each attribute's own tie to the target.
  void find_relevant() {
    const std::vector<AdditiveModel::Evidence> alone = additive_->test();
    std::vector<double> p_values;
    p_values.reserve(alone.size());
    for (const auto& evidence : alone) p_values.push_back(evidence.p_value);
    std::sort(p_values.begin(), p_values.end());
    std::size_t finds = alone.size();
    while (finds > 0 && p_values[finds - 1] >= p_limit(relevance_level, finds)) --finds;
    for (std::size_t a = 0; a < alone.size(); ++a)
      relevant_[a] = alone[a].p_value < p_limit(relevance_level, finds);
  }

  void add_weak_columns() {
    for (const Member& member : selection_.chosen) additive_->add(member.attribute);
    while (walk_.room() > 0) {
      walk_.settings.announce("testing for weak columns");
      const std::vector<AdditiveModel::Evidence> all = additive_->test();
      const double limit = p_limit(weak_level, selection_.chosen.size() + 1);
      // A look-alike of a chosen column can win back what the model fits worse than the relation does.
      const double misfit = additive_->entropy() - selection_.value;
      const auto gain_of = [&](int a) {
        return all[a].p_value < limit || (relevant_[a] && all[a].gain > misfit) ? all[a].gain : 0;
      };
      int best = 0;
      for (int a = 1; a < walk_.traits.attributes; ++a) {
        if (gain_of(a) > gain_of(best)) best = a;
      }
      if (!walk_.beats_threshold(gain_of(best))) return;
      for (int a = 0; a < walk_.traits.attributes; ++a) offer_runner_up({best, a, gain_of(a), gain_of(best)});
      additive_->add(best, all[best].curved);
      Step& step = walk_.add({best, 0}, selection_.value);
      step.gain = gain_of(best);
      step.note = "weak, additive";
      selection_.stop = why_stopped();
    }
  }

  void offer_runner_up(const RunnerUp& one) {
    if (one.gain >= one.pick_gain / 2) selection_.runners_up.push_back(one);
  }

  /// For each pick that stayed, the best few that were never chosen.
  void keep_useful_runners_up() {
    std::vector<RunnerUp> offered = std::exchange(selection_.runners_up, {});
    std::stable_sort(offered.begin(), offered.end(),
                     [](const RunnerUp& a, const RunnerUp& b) { return a.gain > b.gain; });
    for (const Member& pick : selection_.chosen) {
      std::set<int> passed;
      for (const Member& member : selection_.chosen) passed.insert(member.attribute);
      for (const RunnerUp& one : offered) {
        if (one.pick == pick.attribute && passed.size() < selection_.chosen.size() + most_runners_up &&
            passed.insert(one.attribute).second) {
          selection_.runners_up.push_back(one);
        }
      }
    }
  }

  /// Each attribute with each of the extra weights that `weights` gives for its present one.
  template <class Weights>
  std::vector<Subset> single_moves(const Weights& weights) const {
    std::vector<Subset> moves;
    for (int attribute = 0; attribute < walk_.traits.attributes; ++attribute) {
      const int present = weight_of(attribute);
      if (present == 0 ? walk_.room() == 0 : present >= heaviest_weight) continue;
      for (const int weight : weights(present)) moves.push_back({{attribute, weight}});
    }
    return moves;
  }

  bool try_singles() {
    const auto moves = single_moves([](int present) {
      return present > 1 ? std::vector{1, present} : std::vector{1};
    });
    const std::vector<Runner> runners = race_moves(moves, single_z());
    single_gains_.assign(walk_.traits.attributes, 0);
    for (const Runner& runner : runners) single_gains_[runner.move.front().attribute] = runner.score.gain;
    const auto best = std::max_element(runners.begin(), runners.end(), [](const Runner& a, const Runner& b) {
      return a.score.gain < b.score.gain;
    });
    // Only a score on all rows says how much the table can tell.
    best_error_ = best != runners.end() && best->running ? best->score.gain_error : 0;
    return take_best(runners, "");
  }

  /// A sharper relation finds a threshold far out in a tail.
  bool try_heavy() {
    const auto moves = single_moves([](int) { return std::vector{4, 16}; });
    return take_best(race_moves(moves, single_z()), "only at a high weight");
  }

  /// The unused attributes' pairs, as many as `most`. Those that do best alone get all their partners first.
  std::vector<std::pair<int, int>> list_pairs(std::size_t most) const {
    std::vector<int> unused;
    for (const Subset& single : walk_.unused()) unused.push_back(single.front().attribute);
    if (most < selection_.pairs_possible) {
      std::stable_sort(unused.begin(), unused.end(),
                       [&](int a, int b) { return single_gains_[a] > single_gains_[b]; });
    }
    std::vector<std::pair<int, int>> pairs;
    for (std::size_t a = 0; a < unused.size(); ++a) {
      for (std::size_t b = a + 1; b < unused.size() && pairs.size() < most; ++b)
        pairs.emplace_back(unused[a], unused[b]);
    }
    return pairs;
  }

  bool try_pairs() {
    if (walk_.room() < 2) return false;
    const std::size_t unused = walk_.traits.attributes - selection_.chosen.size();
    selection_.pairs_possible = unused * (unused - 1) / 2;
    const auto rows = static_cast<double>(walk_.traits.rows);
    // On a tall table the fixed budget would cover next to nothing.
    const auto row_terms =
        static_cast<std::size_t>(std::max(pair_budget / (rows + term_cost), fewest_pair_terms));
    const std::size_t sample = std::min(
        walk_.traits.rows,
        smallest_sample * std::max<std::size_t>(1, row_terms / selection_.pairs_possible / smallest_sample));
    const std::vector<std::pair<int, int>> pairs = list_pairs(row_terms / sample);
    selection_.pairs_covered = pairs.size();

    std::vector<double> promise;
    for (std::size_t first = 0; first < pairs.size(); first += pairs_at_once) {
      Request request{
          .base = selection_.chosen, .extensions = {}, .with_errors = true, .sample_rows = sample};
      for (std::size_t i = first; i < std::min(pairs.size(), first + pairs_at_once); ++i) {
        request.extensions.push_back({{pairs[i].first}, {pairs[i].second}});
      }
      walk_.settings.announce(fmt::format("screening pairs {} to {} of {}", first + 1,
                                          first + request.extensions.size(), pairs.size()));
      for (const Score& score : walk_.scorer.score(request)) promise.push_back(score.gain - score.gain_error);
    }
    std::vector<std::size_t> best(pairs.size());
    std::iota(best.begin(), best.end(), 0U);
    std::stable_sort(best.begin(), best.end(),
                     [&](std::size_t a, std::size_t b) { return promise[a] > promise[b]; });
    std::vector<Subset> moves;
    for (std::size_t i = 0; i < std::min(best.size(), pairs_confirmed); ++i) {
      const auto [a, b] = pairs[best[i]];
      moves.push_back({{std::min(a, b)}, {std::max(a, b)}});
    }
    std::sort(moves.begin(), moves.end());
    return take_best(race_moves(moves, z_for(pairs.size(), 3)), "as one of a pair");
  }

  /// Parity tells nothing until every attribute is there.
  bool try_all() {
    if (!selection_.chosen.empty() || walk_.traits.attributes < 3 ||
        walk_.room() < static_cast<std::size_t>(walk_.traits.attributes)) {
      return false;
    }
    std::vector<Subset> moves;
    for (const int weight : {1, 2, 4}) {
      for (Member& member : moves.emplace_back(walk_.all_attributes())) member.weight = weight;
    }
    return take_best(race_moves(moves, all_at_once_z), "with all attributes at once");
  }

  std::string why_stopped() const {
    if (walk_.traits.attributes == 0) return "cleaning left no column to choose from";
    if (walk_.settings.count && walk_.room() == 0)
      return fmt::format("reached the count of {}", *walk_.settings.count);
    if (!walk_.beats_threshold(selection_.value))
      return "the target's remaining entropy is within the threshold";
    if (!selection_.chosen.empty()) {
      return fmt::format("no attribute, weight or pair gains more than the threshold {:.3g} beyond chance",
                         walk_.settings.threshold);
    }
    if (walk_.traits.rows < 100 || single_z() * best_error_ > 0.05 * selection_.empty_value) {
      return "no column beats chance, and the rows are too few to tell; --method pawlak finds a reduct with "
             "no such test";
    }
    return "no column beats chance, alone, in a pair or with all the others";
  }

  void find_leaks() {
    for (const Member& member : selection_.chosen) {
      if (member.weight == 0) continue;
      // At weight 1 the floor hides how much one column can tell.
      const Hurdle most_of_it{0.9 * selection_.empty_value};
      std::vector<Runner> runners{{{member}, most_of_it}, {{{member.attribute, 16}}, most_of_it}};
      run_race({}, runners, Finish::on_qualifying, "looking for leaks");
      const auto leaks = [&](const Runner& runner) { return most_of_it.margin(runner.score) > 0; };
      if (std::any_of(runners.begin(), runners.end(), leaks))
        selection_.possible_leaks.push_back(member.attribute);
    }
  }

  Walk walk_;
  Selection& selection_;
  bool estimates_;
  AdditiveModel* additive_;
  std::vector<bool> relevant_;
  std::vector<double> single_gains_;
  double best_error_ = 0;
};

}  // namespace

Selection guarded_search(Scorer& scorer, const SearchSettings& settings, bool estimates,
                         AdditiveModel* additive) {
  WeightedOnly weighted(scorer);
  return GuardedSearch(weighted, settings, estimates, additive).run();
}

}  // namespace roughcut
