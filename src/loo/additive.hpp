#pragma once

#include <span>
#include <vector>

#include "loo/level_sums.hpp"
#include "table/target.hpp"

namespace roughcut {

/// What a score test says of a term that the model lacks.
struct Evidence {
  /// Allowing for the forms that were tried.
  double p_value = 1;
  /// The expected fall in entropy, in bits.
  double gain = 0;
  Form form = Form::line;
};

/// An additive model of the target on all rows, with score tests of what other terms would add. They see
/// effects far too weak for a relation, in time linear in the rows.
///
/// It is a set of independent *parts*, whose tests add up. Classes get a logistic part for each class against
/// all rarer ones. A continuous target gets least squares on its ranks, and where a tail holds much of its
/// variance, on the values within that tail too.
class AdditiveModel {
 public:
  /// A part's derivatives on the rows from `first` on.
  struct Residuals {
    std::size_t first;
    std::span<const Derivatives<float>> rows;
  };

  /// Starts with no term. A group counts as one row in all, since its rows may be copies.
  AdditiveModel(const Target& target, std::span<const std::int32_t> groups);

  /// Puts a column's rows in the model's order, in which each part's are together. Every column that the
  /// model is given must be so.
  void arrange(BinnedColumn& column) const;

  void clear();
  void add(BinnedColumn column, Form form);
  std::size_t terms() const { return terms_.size(); }
  const BinnedColumn& column_of(std::size_t term) const { return terms_[term].column; }
  /// Sweeps over the terms until a sweep gains less than `settled` bits.
  void fit(double settled);

  /// How many times more than one row a group of rows tells of a column that varies within it. The column is
  /// in the table's order.
  double independence(const BinnedColumn& column, std::span<const std::int32_t> groups) const;
  /// Each part's sums under the last fit, times the column's independence.
  std::vector<LevelSums> sums_of(const BinnedColumn& column, double independence) const;
  /// Of the best form for a column, or for its values `as_codes`.
  Evidence test(const BinnedColumn& column, const BinnedColumn* as_codes, double independence) const;
  double groups() const { return groups_; }
  double bits_of(double chi_square) const;
  std::vector<Residuals> residuals() const;

 private:
  struct Part {
    std::size_t first = 0;
    std::vector<float> answers = {};
    /// Odds for a class, so that a step is a product and no row needs an exponential.
    std::vector<float> fitted = {};
    std::vector<Derivatives<float>> derivatives = {};
    float mean = 0;
    /// The same for tests, where a continuous target's curvature leans on each row's own residual.
    std::vector<Derivatives<float>> robust = {};

    const std::vector<Derivatives<float>>& tested() const { return robust.empty() ? derivatives : robust; }
  };
  struct Term {
    BinnedColumn column;
    Form form;
  };

  void add_part(std::size_t first, std::vector<float> answers);
  void refresh(Part& part) const;
  double take_step(Part& part, const Term& term) const;

  bool continuous_;
  /// The table's rows in the model's order, or nothing if that is the table's.
  std::vector<std::uint32_t> order_;
  /// 1 over the size of each row's group, and their sum.
  std::vector<float> shares_;
  double groups_ = 0;
  std::vector<std::uint32_t> group_sizes_;
  std::vector<Part> parts_;
  std::vector<Term> terms_;
};

}  // namespace roughcut
