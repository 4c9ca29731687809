#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/pairs.hpp"
#include "search/race.hpp"
#include "search/runners_up.hpp"
#include "search/weak_columns.hpp"

namespace roughcut {
namespace {

constexpr int heaviest_weight = 1 << 16;
/// All attributes at once are only three tries, and noise makes them lose.
constexpr double all_at_once_z = 2;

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
    if (additive_ != nullptr) relevant_ = find_relevant(*additive_);
    walk_.add_required();
    // Scores cannot fall below 0, so one within λ of it leaves nothing to gain.
    while (walk_.beats_threshold(selection_.value) &&
           (try_singles() || try_heavy() || try_pairs() || try_all())) {
    }
    selection_.stop = why_stopped();
    if (walk_.settings.direction == Direction::forward_backward) prune();
    if (additive_ != nullptr && walk_.beats_threshold(selection_.value) &&
        add_weak_columns(walk_, *additive_, relevant_))
      selection_.stop = why_stopped();
    walk_.fill_count(true, [&](const Score& score) {
      return Hurdle{walk_.settings.threshold, single_z()}.margin(score) > walk_.traits.tolerance;
    });
    find_leaks();
    keep_useful_runners_up(selection_);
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
          offer_runner_up(selection_, {best->move.front().attribute, runner.move.front().attribute,
                                       runner.score.gain, best->score.gain});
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

  bool try_pairs() {
    if (walk_.room() < 2) return false;
    const std::vector<Subset> moves = screen_pairs(walk_, single_gains_);
    return take_best(race_moves(moves, z_for(selection_.pairs_covered, 3)), "as one of a pair");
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
