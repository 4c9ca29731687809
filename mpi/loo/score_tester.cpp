#include "loo/score_tester.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <set>

#include "default_method.hpp"
#include "loo/interaction_screen.hpp"
#include "random.hpp"
#include "search/leaks.hpp"
#include "search/shuffle_test.hpp"
#include "table/agreement.hpp"

namespace roughcut {
namespace {

/// At most one row of each group.
std::vector<std::uint32_t> some_unrelated_rows(const std::vector<std::int32_t>& groups) {
  std::vector<std::uint32_t> rows = spread_rows(groups.size(), std::min(groups.size(), loo::copy_test_rows));
  std::set<std::int32_t> met;
  std::erase_if(rows, [&](std::uint32_t row) { return !met.insert(groups[row]).second; });
  return rows;
}

/// Roughly, the size of a normal deviate with this p-value.
double z_of(double p_value) {
  const double surprise = -std::log(p_value + 1e-300);
  return std::sqrt(std::max(0.0, 2 * surprise - std::log(1 + std::numbers::pi * surprise)));
}

BinnedColumn binned(const Target& target) {
  if (target.type == TargetType::continuous) return bin_column({.name = "", .values = target.ranks});
  return bin_column(
      {"", ColumnType::categorical, {target.classes.begin(), target.classes.end()}, target.class_names});
}

}  // namespace

ScoreTester::ScoreTester(const World& world, const DealtTable& attributes, RelatedRows related,
                         const Scoring& scoring, std::function<void()> between_tests)
    : world_(world),
      table_(std::move(related.binned)),
      as_codes_(table_.columns.size()),
      model_(scoring.target, scoring.groups),
      target_(binned(scoring.target)),
      seed_(scoring.seed),
      between_tests_(std::move(between_tests)),
      barred_(std::move(related.barred)),
      some_places_(table_.columns.size()) {
  const std::vector<std::uint32_t> some_rows = some_unrelated_rows(scoring.groups);
  const auto places_of = [&](const BinnedColumn& column) {
    const std::vector<std::uint8_t> place_of = grid_places(column);
    std::vector<std::uint8_t> places(some_rows.size());
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = place_of[column.codes[some_rows[i]]];
    return places;
  };
  target_places_ = places_of(target_);
  model_.arrange(target_);
  for (const Column& column : attributes.columns) types_.push_back(column.type);
  independence_ = from_owners(world, table_.owners, table_.all(), [&](int a) {
    some_places_[a] = places_of(table_.columns[a]);
    if (table_.columns[a].ordered) as_codes_[a] = bin_as_codes(attributes.columns[a]);
    const double independence = model_.independence(table_.columns[a], scoring.groups);
    model_.arrange(table_.columns[a]);
    if (as_codes_[a]) model_.arrange(*as_codes_[a]);
    return independence;
  });
}

Findings ScoreTester::answer(const TestRequest& request) {
  Findings findings;
  if (request.kind == TestRequest::Kind::copies) {
    const std::vector<float>& resemblances = resemblances_to(request.chosen.front());
    findings.near_copies = table_.all();
    std::erase_if(findings.near_copies, [&](int a) { return resemblances[a] < loo::copy_share; });
    return findings;
  }
  if (alone_.empty()) {
    for (const Evidence& evidence : test(table_.all())) alone_.push_back(evidence.p_value);
  }
  if (request.kind == TestRequest::Kind::alone) {
    const double limit = p_limit(alone_, loo::relevance_level);
    const auto leaks = from_owners(world_, table_.owners, table_.all(), [&](int a) {
      return int{alone_[a] < limit && gives_away(table_.columns[a], target_)};
    });
    for (const int a : table_.all()) {
      if (leaks[a] != 0 && !std::binary_search(barred_.begin(), barred_.end(), a))
        findings.leaks.push_back(a);
    }
    findings.p_values = alone_;
    findings.barred = barred_;
    return findings;
  }
  model_.clear();
  taken_.assign(alone_.size(), 0);
  resemblances_.assign(alone_.size(), 0);
  for (const int attribute : request.chosen) take(attribute, Form::tails);
  for (bool goes_on = request.has_gain_left; goes_on;) {
    add_weak_columns(request, findings);
    goes_on = room_left(request) > 0 && add_interactions(request, findings);
  }
  add_likely_columns(request, findings);
  return findings;
}

std::vector<Evidence> ScoreTester::test(const std::vector<int>& attributes) const {
  between_tests_();
  return from_owners(world_, table_.owners, attributes, [&](int a) {
    return model_.test(table_.columns[a], as_codes_[a] ? &*as_codes_[a] : nullptr, independence_[a]);
  });
}

const std::vector<float>& ScoreTester::resemblances_to(int attribute) {
  std::vector<float>& known = resemblances_to_[attribute];
  if (!known.empty()) return known;
  std::vector<std::uint8_t> original = some_places_[attribute];
  world_.broadcast(original, table_.owners[attribute]);
  known = from_owners(world_, table_.owners, table_.all(), [&](int a) -> float {
    return a == attribute ? 0 : resemblance(some_places_[a], original, is_number(attribute) && is_number(a));
  });
  return known;
}

std::vector<int> ScoreTester::open_attributes() const {
  std::vector<int> open = table_.all();
  std::erase_if(
      open, [&](int a) { return taken_[a] != 0 || std::binary_search(barred_.begin(), barred_.end(), a); });
  return open;
}

void ScoreTester::take(int attribute, Form form) {
  const bool as_codes = form == Form::levels && as_codes_[attribute];
  model_.add(
      shared(world_, as_codes ? *as_codes_[attribute] : table_.columns[attribute], table_.owners[attribute]),
      form);
  taken_[attribute] = 1;
  const std::vector<float>& to_it = resemblances_to(attribute);
  for (std::size_t a = 0; a < to_it.size(); ++a) resemblances_[a] = std::max(resemblances_[a], to_it[a]);
}

std::size_t ScoreTester::room_left(const TestRequest& request) const {
  return request.room + request.chosen.size() - std::count(taken_.begin(), taken_.end(), 1);
}

void ScoreTester::add_weak_columns(const TestRequest& request, Findings& findings) {
  // Once a column is added only those that came close are tested again, and all others before giving up.
  std::vector<int> candidates;
  while (room_left(request) > 0) {
    model_.fit(loo::settled_share * request.threshold);
    const bool tests_all = candidates.empty();
    const std::vector<int> open = open_attributes();
    if (tests_all) candidates = open;
    const std::vector<Evidence> evidence = test(candidates);
    std::vector<double> p_values(open.size(), 1);
    for (std::size_t i = 0; i < evidence.size(); ++i) p_values[i] = evidence[i].p_value;
    const double limit = p_limit(p_values, loo::weak_level);
    std::vector<double> gains;
    gains.reserve(evidence.size());
    for (const Evidence& one : evidence) gains.push_back(one.p_value < limit ? one.gain : 0);
    const std::size_t best = std::max_element(gains.begin(), gains.end()) - gains.begin();
    if (gains.empty() || gains[best] <= request.threshold) {
      if (tests_all) return;
      candidates.clear();
      continue;
    }
    const int pick = candidates[best];
    take(pick, evidence[best].form);
    const bool as_codes = evidence[best].form == Form::levels && is_number(pick);
    findings.finds.push_back({as_codes ? Find::Kind::codes : Find::Kind::weak, {pick}, gains[best]});
    std::vector<int> close;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (i != best && 2 * gains[i] >= gains[best])
        findings.runners_up.push_back({pick, candidates[i], gains[i], gains[best]});
      if (i != best && 2 * evidence[i].gain > request.threshold) close.push_back(candidates[i]);
    }
    candidates = std::move(close);
  }
}

std::vector<int> ScoreTester::relevant_leftovers() const {
  const auto less_alike_than = [&](double share) {
    std::pair<std::vector<int>, std::vector<double>> left{open_attributes(), {}};
    std::erase_if(left.first, [&](int a) { return resemblances_[a] >= share; });
    for (const int a : left.first) left.second.push_back(alone_[a]);
    return left;
  };
  // Those that are no copies must show that the leftovers are more than noise, singly or together.
  const auto [others, their_p_values] = less_alike_than(loo::copy_share);
  if (relevance_limit(their_p_values) == 0) {
    if (p_limit(their_p_values, loo::loosest_level) == 0) return {};
    ShuffleTest shuffles(target_places_, seed_);
    for (const int a : others) {
      if (table_.owners[a] == world_.rank()) shuffles.add(some_places_[a]);
    }
    world_.sum(shuffles.sums);
    if (shuffles.p_value() > loo::relevance_level) return {};
  }
  auto [pool, p_values] = less_alike_than(loo::likely_copy_share);
  const double limit = p_limit(p_values, loo::loosest_level);
  std::erase_if(pool, [&](int a) { return alone_[a] >= limit; });
  return pool;
}

void ScoreTester::add_likely_columns(const TestRequest& request, Findings& findings) {
  const double most = std::min(loo::most_likely_share * static_cast<double>(taken_.size()),
                               loo::most_likely_factor * std::sqrt(model_.groups()));
  const auto has_room = [&] {
    return room_left(request) > 0 &&
           static_cast<double>(1 + std::count(taken_.begin(), taken_.end(), 1)) <= most;
  };
  const auto may_matter = [&](double z) {
    return model_.bits_of(std::pow(z + loo::doubt_z, 2)) > loo::doubted_thresholds * request.threshold;
  };
  // On a tall table, a column that may matter has passed its test.
  if (!has_room() || !may_matter(z_of(loo::weak_level / static_cast<double>(taken_.size())))) return;
  std::vector<int> pool = relevant_leftovers();
  if (!request.has_gain_left && !pool.empty()) model_.fit(loo::settled_share * request.threshold);
  while (has_room() && !pool.empty()) {
    const std::vector<Evidence> evidence = test(pool);
    std::vector<int> still;
    Find best{Find::Kind::likely, {}, 0};
    double best_promise = 0;
    for (std::size_t i = 0; i < pool.size(); ++i) {
      if (!may_matter(z_of(evidence[i].p_value))) continue;
      still.push_back(pool[i]);
      // What it adds is known only roughly, so what it tells alone counts half, as far as that is new.
      const double promise =
          z_of(evidence[i].p_value) + z_of(alone_[pool[i]]) * std::sqrt(1 - resemblances_[pool[i]]) / 2;
      if (promise <= best_promise) continue;
      best_promise = promise;
      best = {Find::Kind::likely, {pool[i]}, evidence[i].gain};
    }
    if (best.attributes.empty()) return;
    take(best.attributes.front(), Form::line);
    findings.finds.push_back(best);
    pool = std::move(still);
    std::erase_if(pool, [&](int a) { return taken_[a] != 0 || resemblances_[a] >= loo::likely_copy_share; });
  }
}

bool ScoreTester::add_interactions(const TestRequest& request, Findings& findings) {
  // If not all attributes can be screened, those in the model go first, and then those that do best alone.
  std::vector<int> order = open_attributes();
  for (const int a : table_.all()) {
    if (taken_[a] != 0) order.push_back(a);
  }
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    return std::pair(-taken_[a], alone_[a]) < std::pair(-taken_[b], alone_[b]);
  });
  order.resize(std::min(order.size(), loo::most_sign_attributes));
  if (order.size() < 2) return false;
  findings.pairs_covered = order.size() * (order.size() - 1) / 2;
  between_tests_();
  std::vector<ScreenedSet> sets =
      screen_interactions(world_, table_, model_, order, std::count(taken_.begin(), taken_.end(), 1), seed_);
  const auto new_in = [&](const ScreenedSet& set) -> std::size_t {
    return std::count_if(set.attributes.begin(), set.attributes.end(), [&](int a) { return taken_[a] == 0; });
  };
  for (const ScreenedSet& set : sets) {
    if (new_in(set) > 0 && (set.attributes.size() == 2 || set.stands_out))
      findings.leads.push_back({set.attributes, set.tries});
  }
  std::erase_if(sets, [](const ScreenedSet& set) { return !set.stands_out; });

  // Sets of attributes in the model enter it too, or a look-alike of one of those could stand in for it.
  std::map<int, BinnedColumn> columns;
  const auto members_of = [&](const ScreenedSet& set) {
    std::vector<const BinnedColumn*> members;
    for (const int a : set.attributes) members.push_back(&columns.at(a));
    return members;
  };
  bool has_added = false;
  while (std::any_of(sets.begin(), sets.end(), new_in)) {
    std::vector<int> places(sets.size());
    std::vector<int> testers(sets.size());
    for (std::size_t i = 0; i < sets.size(); ++i) {
      places[i] = static_cast<int>(i);
      testers[i] = places[i] % world_.size();
      for (const int a : sets[i].attributes) {
        if (!columns.contains(a)) columns[a] = shared(world_, table_.columns[a], table_.owners[a]);
      }
    }
    between_tests_();
    const std::vector<GridEvidence> evidence = from_owners(world_, testers, places, [&](int i) {
      double independence = std::numeric_limits<double>::max();
      for (const int a : sets[i].attributes) independence = std::min(independence, independence_[a]);
      return test_on_grids(model_, members_of(sets[i]), independence);
    });
    std::vector<ScreenedSet> passing;
    std::size_t best = 0;
    GridEvidence best_evidence;
    double best_net = 0;
    for (std::size_t i = 0; i < sets.size(); ++i) {
      const std::size_t fresh = new_in(sets[i]);
      const double net = evidence[i].gain - request.threshold * static_cast<double>(fresh);
      const double level = loo::interaction_level / std::pow(2, sets[i].attributes.size() - 1);
      if (evidence[i].p_value * sets[i].tries >= level || fresh > room_left(request) || net <= 0) continue;
      if (net > best_net)
        std::tie(best, best_evidence, best_net) = std::tuple(passing.size(), evidence[i], net);
      passing.push_back(sets[i]);
    }
    if (passing.empty()) break;
    const ScreenedSet pick = passing[best];
    passing.erase(passing.begin() + best);
    sets = std::move(passing);
    if (new_in(pick) > 0)
      findings.finds.push_back({Find::Kind::interaction, pick.attributes, best_evidence.gain});
    has_added |= new_in(pick) > 0;
    model_.add(cross(members_of(pick), best_evidence.side), Form::levels);
    for (const int a : pick.attributes) taken_[a] = 1;
    model_.fit(loo::settled_share * request.threshold);
  }
  return has_added;
}

}  // namespace roughcut
