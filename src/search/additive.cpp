#include "search/additive.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>

namespace roughcut {
namespace {

constexpr std::size_t code_count = 256;
constexpr std::size_t most_links = 32;
constexpr int most_sweeps = 25;
/// Fitting ends when a sweep over the terms gains less χ² than this.
constexpr double settled = 0.5;
/// Added to every curvature. It shortens steps, and keeps a few odd rows from looking significant.
constexpr double damping = 1;
constexpr double longest_step = 1.5;
constexpr std::size_t cells_worth_threads = 1'000'000;

using ByCode = std::array<double, code_count>;

struct Sums {
  ByCode pull = {};
  ByCode weight = {};

  Sums(const std::uint8_t* codes, std::span<const double> pulls, std::span<const double> weights) {
    for (std::size_t i = 0; i < pulls.size(); ++i) {
      pull[codes[i]] += pulls[i];
      weight[codes[i]] += weights[i];
    }
  }
};

/// A Newton step for one attribute: a level for each category, interval or gap, and one slope within the
/// intervals. Its χ² is the score test's, less the allowance for the model's other terms, which errs on
/// the side of leaving out a column that resembles them.
struct Newton {
  double chi_square = 0;
  double freedom = 0;
  ByCode step = {};

  /// Categories have no `intervals`.
  Newton(const Sums& sums, std::size_t intervals) {
    const auto level_of = [&](std::size_t code) {
      return intervals == 0 || code == Outline::gap ? code : code * intervals / Outline::gap;
    };
    // Uniform quantiles have a standard deviation of 74.
    const auto place_of = [&](std::size_t code) { return static_cast<double>(code) / 74; };
    ByCode pull = {};
    ByCode weight = {};
    ByCode moment = {};
    double total = 1e-300;
    for (std::size_t code = 0; code < code_count; ++code) {
      pull[level_of(code)] += sums.pull[code];
      weight[level_of(code)] += sums.weight[code];
      moment[level_of(code)] += sums.weight[code] * place_of(code);
      total += sums.weight[code];
    }
    ByCode offset = {};
    double slope_pull = 0;
    double slope_weight = 0;
    for (std::size_t code = 0; code < code_count; ++code) {
      if (weight[code] > 0) {
        chi_square += pull[code] * pull[code] / (weight[code] + damping);
        freedom += (1 - weight[code] / total) * weight[code] / (weight[code] + damping);
      }
      if (intervals == 0 || sums.weight[code] == 0) continue;
      offset[code] = place_of(code) - moment[level_of(code)] / weight[level_of(code)];
      slope_pull += offset[code] * sums.pull[code];
      slope_weight += offset[code] * offset[code] * sums.weight[code];
    }
    const double slope = slope_pull / (slope_weight + damping);
    chi_square += slope * slope_pull;
    freedom += slope_weight / (slope_weight + damping);
    for (std::size_t code = 0; code < code_count; ++code) {
      if (sums.weight[code] == 0) continue;
      const double level = pull[level_of(code)] / (weight[level_of(code)] + damping);
      step[code] = std::clamp(level + slope * offset[code], -longest_step, longest_step);
    }
  }
};

/// By Wilson and Hilferty's cube root.
double chi_square_tail(double chi_square, double freedom) {
  freedom = std::max(1.0, freedom);
  const double variance = 2 / (9 * freedom);
  return std::erfc((std::cbrt(chi_square / freedom) - 1 + variance) / std::sqrt(2 * variance)) / 2;
}

}  // namespace

AdditiveModel::AdditiveModel(const OutlinedRows& table, const Target& target,
                             std::span<const std::int32_t> groups)
    : continuous_(target.type == TargetType::continuous),
      intervals_(std::clamp(static_cast<int>(std::cbrt(table.rows.size()) / 2), 3, 12)) {
  std::vector<std::ptrdiff_t> class_rows(target.class_names.size());
  std::vector<double> group_rows(groups.size());
  for (const std::uint32_t row : table.rows) {
    ++class_rows[target.classes[row]];
    ++group_rows[groups[row]];
  }
  const auto key = [&](std::size_t place) {
    const std::int32_t c = target.classes[table.rows[place]];
    return std::pair(-class_rows[c], c);
  };
  std::vector<std::size_t> order(table.rows.size());
  std::iota(order.begin(), order.end(), 0U);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return key(a) < key(b); });
  columns_ = table.columns;
  for (std::size_t a = 0; a < columns_.size(); ++a) {
    for (std::size_t i = 0; i < order.size(); ++i) columns_[a].codes[i] = table.columns[a].codes[order[i]];
  }
  for (const std::size_t place : order) shares_.push_back(1 / group_rows[groups[table.rows[place]]]);

  for (std::size_t first = 0; links_.size() < (continuous_ ? 1 : most_links);) {
    const std::size_t end = first - key(order[first]).first;
    if (end == order.size() && !continuous_) break;
    Link& link = links_.emplace_back(Link{first});
    std::array<double, 2> sums{};
    for (std::size_t i = first; i < order.size(); ++i) {
      link.answers.push_back(continuous_ ? target.ranks[table.rows[order[i]]] : i < end ? 1 : 0);
      sums[0] += shares_[i] * (1 - link.answers.back());
      sums[1] += shares_[i] * link.answers.back();
    }
    link.fitted.assign(link.answers.size(),
                       continuous_ ? sums[1] / (sums[0] + sums[1]) : std::log(sums[1] / sums[0]));
    link.pull = link.weight = link.fitted;
    refresh(link);
    first = end;
  }
}

void AdditiveModel::refresh(Link& link) const {
  const double* shares = &shares_[link.first];
  const std::size_t rows = link.answers.size();
  double variance = 1e-4;
  for (std::size_t i = 0; continuous_ && i < rows; ++i)
    variance += std::pow(link.answers[i] - link.fitted[i], 2) / static_cast<double>(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    const double mean = continuous_ ? link.fitted[i] : 1 / (1 + std::exp(-link.fitted[i]));
    link.pull[i] = shares[i] * (link.answers[i] - mean) / (continuous_ ? variance : 1);
    link.weight[i] = shares[i] * (continuous_ ? 1 / variance : mean * (1 - mean));
  }
}

void AdditiveModel::fit(Link& link) const {
  double gained = settled;
  for (int sweep = 0; sweep < most_sweeps && gained >= settled; ++sweep) {
    gained = 0;
    for (const auto& [attribute, curved] : terms_) {
      const Outline& column = columns_[attribute];
      const std::uint8_t* codes = &column.codes[link.first];
      const Newton newton({codes, link.pull, link.weight}, !column.ordered ? 0 : curved ? intervals_ : 1);
      for (std::size_t i = 0; i < link.fitted.size(); ++i) link.fitted[i] += newton.step[codes[i]];
      refresh(link);
      gained += newton.chi_square;
    }
  }
}

double AdditiveModel::entropy() const {
  double sum = 0;
  for (const Link& link : links_) {
    for (std::size_t i = 0; !continuous_ && i < link.fitted.size(); ++i)
      sum += shares_[link.first + i] * std::log2(1 + std::exp((1 - 2 * link.answers[i]) * link.fitted[i]));
  }
  return sum / std::accumulate(shares_.begin(), shares_.end(), 0.0);
}

std::vector<AdditiveModel::Evidence> AdditiveModel::test() {
  const bool threaded = shares_.size() * columns_.size() > cells_worth_threads;
#pragma omp parallel for schedule(dynamic) if (threaded)
  for (Link& link : links_) fit(link);
  const double per_bit = 2 * std::numbers::ln2 * std::accumulate(shares_.begin(), shares_.end(), 0.0);
  std::vector<Evidence> all(columns_.size());
#pragma omp parallel for schedule(dynamic) if (threaded)
  for (std::size_t attribute = 0; attribute < all.size(); ++attribute) {
    const Outline& column = columns_[attribute];
    const std::size_t forms = column.ordered ? 2 : 1;
    std::array<double, 2> chi_square{};
    std::array<double, 2> freedom{};
    for (const Link& link : links_) {
      const Sums sums(&column.codes[link.first], link.pull, link.weight);
      for (std::size_t form = 0; form < forms; ++form) {
        const Newton newton(sums, !column.ordered ? 0 : form == 1 ? intervals_ : 1);
        chi_square[form] += newton.chi_square;
        freedom[form] += newton.freedom;
      }
    }
    for (std::size_t form = 0; form < forms; ++form) {
      const double p_value = static_cast<double>(forms) * chi_square_tail(chi_square[form], freedom[form]);
      if (p_value < all[attribute].p_value)
        all[attribute] = {p_value, (chi_square[form] - freedom[form]) / per_bit, form == 1};
    }
  }
  for (const auto& term : terms_) all[term.first] = {};
  return all;
}

}  // namespace roughcut
