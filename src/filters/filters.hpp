#pragma once

#include "filters/information.hpp"
#include "search/search.hpp"

/// The selectors of docs/filters.md. Every rank runs them, and gets the same answer.
namespace roughcut {

inline constexpr double filter_tolerance = 1e-9;
inline constexpr int nobody = -1;

/// Of the search's settings, filters read `required`, `count` and `announce`.
struct FilterSettings : SearchSettings {
  std::function<void(double)> progress = [](double) {};
};

/// A selection with its reasons. A step's value is its attribute's score when it was picked.
struct Filtered {
  Selection selection = {};
  /// For each attribute: what it is worth alone, its last score, and the attribute that made it redundant.
  std::vector<double> relevance = {};
  std::vector<double> scores = {};
  std::vector<int> covered_by = {};
  /// Each with its key first.
  std::vector<std::vector<int>> clusters = {};

  explicit Filtered(std::vector<double> worth)
      : relevance(std::move(worth)), scores(relevance), covered_by(scores.size(), nobody) {}

  /// Selects the required attributes and then those that `qualify`, in order. A count cuts them short, or is
  /// made up from the others, best score first.
  void select(const std::vector<int>& qualify, const FilterSettings& settings, const std::string& stop);
};

std::vector<int> all_attributes(const InformationTable& table);

/// The required attributes, and then the other `attributes` from the highest score down.
std::vector<int> best_first(const std::vector<int>& attributes, const std::vector<double>& scores,
                            const Subset& required);

enum class PairMeasure { information, uncertainty };

/// For each of the attributes, the sum of the measure between it and each other one.
std::vector<double> sum_over_pairs(InformationTable& table, std::span<const int> attributes,
                                   PairMeasure measure, const std::function<void(double)>& progress);

Filtered mrmr(InformationTable& table, const Counted& target, const FilterSettings& settings);
Filtered jmi(InformationTable& table, const Counted& target, const FilterSettings& settings);
Filtered cmim(InformationTable& table, const Counted& target, const FilterSettings& settings);
Filtered fcbf(InformationTable& table, const Counted& target, double delta, const FilterSettings& settings);
Filtered ufs_mi(InformationTable& table, const FilterSettings& settings);

}  // namespace roughcut
