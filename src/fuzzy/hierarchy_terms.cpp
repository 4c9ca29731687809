#include "fuzzy/hierarchy_terms.hpp"

#include <numeric>

#include "table/ranking.hpp"

namespace roughcut {
namespace {

/// Calls `step(place, link from the place before)` along the order and back. Each way starts with a link of
/// 0.
template <class Step>
void sweep_both_ways(const std::vector<double>& links, const Step& step) {
  for (std::size_t i = 0; i < links.size(); ++i) step(i, i == 0 ? 0 : links[i - 1]);
  for (std::size_t i = links.size(); i-- > 0;) step(i, i + 1 == links.size() ? 0 : links[i]);
}

/// For each row, the sum of its similarities to the other rows that `counts` accepts.
template <class Counts>
std::vector<double> sum_to_others(const Hierarchy& hierarchy, const Counts& counts) {
  // The rows passed so far, bunched by their similarity to the current one, which only falls with distance.
  struct Bunch {
    double level;
    double rows;
    double running_sum;
  };
  std::vector<Bunch> bunches{{-1, 0, 0}};
  std::vector<double> by_place(hierarchy.rows);
  double passed = 0;
  sweep_both_ways(hierarchy.links, [&](std::size_t i, double link) {
    for (; bunches.back().level >= link; bunches.pop_back()) passed += bunches.back().rows;
    bunches.push_back({link, passed, bunches.back().running_sum + link * passed});
    by_place[i] += bunches.back().running_sum;
    passed = counts(hierarchy.order[i]) ? 1 : 0;
  });
  std::vector<double> sums(hierarchy.rows);
  for (std::size_t i = 0; i < sums.size(); ++i) sums[hierarchy.order[i]] = by_place[i];
  return sums;
}

std::vector<double> sum_to_others(const Hierarchy& hierarchy) {
  return sum_to_others(hierarchy, [](std::uint32_t) { return true; });
}

/// The relation among rows of equal labels, and 0 between the rest.
Hierarchy within(const Hierarchy& whole, const std::vector<std::int32_t>& labels, std::size_t label_count) {
  std::vector<std::uint32_t> next(label_count + 1);
  for (const std::int32_t label : labels) ++next[label + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  constexpr std::uint32_t none = ~0U;
  std::vector<std::uint32_t> last_seen(label_count, none);
  // Links that are weaker than all after them: the first at or past a place is the weakest since.
  std::vector<std::uint32_t> weakest;
  Hierarchy part{whole.rows, 0, std::vector<std::uint32_t>(whole.rows), std::vector<double>(whole.rows)};
  for (std::uint32_t i = 0; i < whole.rows; ++i) {
    const std::int32_t label = labels[whole.order[i]];
    if (last_seen[label] != none) {
      part.links[next[label] - 1] =
          whole.links[*std::lower_bound(weakest.begin(), weakest.end(), last_seen[label])];
    }
    part.order[next[label]++] = whole.order[i];
    last_seen[label] = i;
    while (!weakest.empty() && whole.links[weakest.back()] >= whole.links[i]) weakest.pop_back();
    weakest.push_back(i);
  }
  return part;
}

/// For each row, the strongest similarity that reaches it. `restarts(previous row, row)` says where one sets
/// out.
template <class Restarts>
std::vector<double> strongest(const Hierarchy& hierarchy, const Restarts& restarts) {
  std::vector<double> most(hierarchy.rows);
  double carried = 0;
  std::uint32_t previous = hierarchy.order.front();
  sweep_both_ways(hierarchy.links, [&](std::size_t i, double link) {
    const std::uint32_t row = hierarchy.order[i];
    carried = restarts(previous, row) ? link : std::min(carried, link);
    most[row] = std::max(most[row], carried);
    previous = row;
  });
  return most;
}

std::vector<double> lower_approximation(const Hierarchy& hierarchy,
                                        const std::vector<std::int32_t>& classes) {
  std::vector<double> lower =
      strongest(hierarchy, [&](std::uint32_t a, std::uint32_t b) { return classes[a] != classes[b]; });
  for (double& membership : lower) membership = 1 - membership;
  return lower;
}

}  // namespace

HierarchyMeasure::HierarchyMeasure(const Scoring& scoring)
    : scoring_(scoring), shares_(class_shares(scoring.target)), group_rows_(count_codes(scoring.groups)) {
  for (const std::int32_t group : scoring.groups) ++group_rows_[group];
  for (const std::size_t size : group_rows_) group_sizes_.add(size);
}

std::vector<double> HierarchyMeasure::terms(Hierarchy hierarchy) const {
  hierarchy = listing_all_rows(std::move(hierarchy));
  const std::vector<std::int32_t>& classes = scoring_.target.classes;
  if (scoring_.measure == Measure::dependency) return lower_approximation(hierarchy, classes);

  const std::size_t rows = hierarchy.rows;
  const auto n = static_cast<double>(rows);
  std::vector<double> sizes = sum_to_others(hierarchy);
  std::vector<double> terms(rows);
  if (scoring_.measure == Measure::entropy) {
    for (std::size_t row = 0; row < rows; ++row) terms[row] = entropy_term(1 + sizes[row], n);
    return terms;
  }
  if (scoring_.measure == Measure::monotone_entropy) {
    for (std::int32_t label = 0; label < static_cast<std::int32_t>(scoring_.classes()); ++label) {
      const std::vector<double> parts =
          sum_to_others(hierarchy, [&](std::uint32_t row) { return classes[row] == label; });
      for (std::size_t row = 0; row < rows; ++row) {
        terms[row] += monotone_entropy_share(parts[row] + (classes[row] == label ? 1 : 0), 1 + sizes[row], n);
      }
    }
    return terms;
  }

  const Hierarchy by_class = within(hierarchy, classes, scoring_.classes());
  std::vector<double> own = sum_to_others(by_class);
  if (scoring_.measure == Measure::conditional_entropy) {
    for (std::size_t row = 0; row < rows; ++row)
      terms[row] = conditional_entropy_term(1 + own[row], 1 + sizes[row]);
    return terms;
  }
  if (group_rows_.size() < rows) {
    // In double precision the subtraction keeps more digits than the prior needs.
    const auto take_out_group = [&](std::vector<double>& sums, const Hierarchy& summed) {
      const std::vector<double> in_group = sum_to_others(within(summed, scoring_.groups, group_rows_.size()));
      for (std::size_t row = 0; row < rows; ++row) sums[row] = std::max(0.0, sums[row] - in_group[row]);
    };
    take_out_group(sizes, hierarchy);
    take_out_group(own, by_class);
  }
  for (std::size_t row = 0; row < rows; ++row)
    terms[row] =
        loo_entropy_term(own[row], sizes[row], shares_[row], scoring_.prior, has_classmates_[row] != 0);
  return terms;
}

Score HierarchyMeasure::score(const std::vector<double>& row_terms,
                              const std::vector<double>& base_terms) const {
  GainSums own_sums;
  for (const double term : row_terms) own_sums.terms.add(term);
  if (!base_terms.empty()) {
    std::vector<double> gains(group_rows_.size());
    for (std::size_t row = 0; row < row_terms.size(); ++row)
      gains[scoring_.groups[row]] += base_terms[row] - row_terms[row];
    for (std::size_t group = 0; group < gains.size(); ++group)
      own_sums.add_group(gains[group], group_rows_[group], group_sizes_);
  }
  return own_sums.score(group_sizes_);
}

RowReport HierarchyMeasure::report(Hierarchy hierarchy) const {
  hierarchy = listing_all_rows(std::move(hierarchy));
  const std::vector<std::int32_t>& classes = scoring_.target.classes;
  RowReport report{terms(hierarchy), lower_approximation(hierarchy, classes), {}};
  for (std::int32_t label = 0; label < static_cast<std::int32_t>(scoring_.classes()); ++label) {
    std::vector<double> upper =
        strongest(hierarchy, [&](std::uint32_t from, std::uint32_t) { return classes[from] == label; });
    for (std::size_t row = 0; row < upper.size(); ++row) {
      if (classes[row] == label) upper[row] = 1;
    }
    report.upper.push_back(std::move(upper));
  }
  return report;
}

}  // namespace roughcut
