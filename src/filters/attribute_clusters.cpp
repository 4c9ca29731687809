#include "filters/attribute_clusters.hpp"

#include <algorithm>
#include <cmath>

namespace roughcut {
namespace {

/// Such near copies need no test, which could not tell with few rows or many levels.
constexpr double copy_uncertainty = 0.9;
/// In tables with about one row a cell, G runs up to a sixth above the chi-squared law.
constexpr double thin_table_margin = 1.2;

}  // namespace

Dependence::Dependence(double least, std::size_t rows, double tests, double copy_entropy)
    : least_(std::max(least - filter_tolerance, filter_tolerance)),
      rows_(static_cast<double>(rows)),
      copy_entropy_(copy_entropy),
      deviate_(std::sqrt(2 * std::log(10 * std::max(tests, 1.0)))) {}

bool Dependence::beats_chance(double uncertainty, const Counted& one, const Counted& other) const {
  if (uncertainty >= copy_uncertainty && one.entropy >= copy_entropy_) return true;
  const double g = rows_ * std::log(2.0) * uncertainty * (one.entropy + other.entropy);
  const double freedom =
      static_cast<double>(one.counts.size() - 1) * static_cast<double>(other.counts.size() - 1);
  // Wilson and Hilferty's quantile of chi-squared.
  const double variance = 2 / (9 * freedom);
  return g > thin_table_margin * freedom * std::pow(1 - variance + deviate_ * std::sqrt(variance), 3);
}

Clusters cluster_attributes(InformationTable& table, std::vector<int> order, double least,
                            std::size_t leaders, const std::function<void(double)>& progress) {
  const Dependence dependence(least, table.own_rows.whole, 0.5 * table.size() * table.size());
  const auto all = static_cast<double>(order.size());
  Clusters clusters;
  const auto add_cluster = [&] {
    const std::size_t turn = clusters.size();
    if (turn == order.size()) return false;
    const Counted& leader = table[order[turn]];
    clusters.push_back({order[turn]});
    const std::size_t first = std::max(turn + 1, leaders);
    const std::vector<double> shared = table.uncertainty(leader, std::span(order).subspan(first));
    std::size_t left = first;
    for (std::size_t i = first; i < order.size(); ++i) {
      if (dependence.holds(shared[i - first], leader, table[order[i]])) {
        clusters.back().push_back(order[i]);
      } else {
        order[left++] = order[i];
      }
    }
    order.resize(left);
    progress(1 - std::pow(static_cast<double>(left - turn - 1) / all, 2));
    return true;
  };
  table.run.repeat("clusters", Digest().with(order, least, leaders), add_cluster, order, clusters);
  return clusters;
}

Filtered fsfc(InformationTable& table, double link, const FilterSettings& settings) {
  const std::vector<int> all = all_attributes(table);
  settings.announce("comparing all pairs of attributes");
  std::vector<double> centrality = sum_over_pairs(table, all, PairMeasure::uncertainty, settings.progress);
  for (double& sum : centrality) sum /= std::max(1, table.size() - 1);
  Filtered result(std::move(centrality));
  settings.announce("clustering the attributes");
  result.clusters = cluster_attributes(table, best_first(all, result.relevance, settings.required), link,
                                       settings.required.size(), settings.progress);
  std::vector<int> keys;
  for (std::vector<int>& cluster : result.clusters) {
    const std::vector<double> sums = sum_over_pairs(table, cluster, PairMeasure::uncertainty, [](double) {});
    const auto others = static_cast<double>(std::max<std::size_t>(1, cluster.size() - 1));
    for (std::size_t i = 0; i < cluster.size(); ++i) result.scores[cluster[i]] = sums[i] / others;
    const bool is_required = keys.size() < settings.required.size();
    cluster = best_first(cluster, result.scores, is_required ? Subset{{cluster.front()}} : Subset{});
    keys.push_back(cluster.front());
    for (const int member : std::span(cluster).subspan(1)) result.covered_by[member] = cluster.front();
  }
  result.select(keys, settings, "every cluster has given its key");
  return result;
}

}  // namespace roughcut
