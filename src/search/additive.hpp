#pragma once

#include <optional>

#include "search/scorer.hpp"
#include "table/outline.hpp"
#include "table/target.hpp"

namespace roughcut {

/// All attributes on some rows of a table.
struct OutlinedRows {
  /// Ascending.
  std::vector<std::uint32_t> rows;
  std::vector<Outline> columns;
};

/// An additive model of the target on the attributes' ranks and categories, with score tests of what other
/// attributes would add. They see effects far too weak for a relation, in time linear in the rows.
///
/// Classes get a chain of logistic models, each class against all rarer ones. Those are independent, so their
/// tests add up. A continuous target gets least squares on its ranks.
class AdditiveModel {
 public:
  struct Evidence {
    double p_value = 1;
    /// The expected fall in entropy, in bits.
    double gain = 0;
    /// Whether a number tells more by intervals than by a straight line.
    bool curved = true;
  };

  /// Starts with no attribute. `target` and `groups` are those of the whole table.
  AdditiveModel(const OutlinedRows& table, const Target& target, std::span<const std::int32_t> groups);

  void add(int attribute, bool curved = true) { terms_.emplace_back(attribute, curved); }
  /// Fits the attributes added so far, and tests each of the others. One that is in the model gets p = 1.
  std::vector<Evidence> test();
  /// The classes' entropy under the last fit, in bits. 0 for a continuous target.
  double entropy() const;

 private:
  /// One model of the chain, over the rows from `first` on.
  struct Link {
    std::size_t first = 0;
    std::vector<double> answers = {};
    std::vector<double> fitted = {};
    /// Each row's slope and curvature of the log-likelihood.
    std::vector<double> pull = {};
    std::vector<double> weight = {};
  };

  void refresh(Link& link) const;
  void fit(Link& link) const;

  bool continuous_;
  int intervals_;
  /// Rows are in order of class here, the commonest first.
  std::vector<Outline> columns_;
  /// A group counts as one row in all, since its rows may be copies.
  std::vector<double> shares_;
  std::vector<Link> links_;
  std::vector<std::pair<int, bool>> terms_;
};

}  // namespace roughcut
