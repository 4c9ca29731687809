#pragma once

#include <functional>
#include <optional>
#include <tuple>

#include "rules/row_index.hpp"

/// LEM2 on a sparse table. A rule there grows by thousands of conditions, each an attribute's usual value
/// that turns away a row or two, so a step must cost no more than those rows' unusual cells.
namespace roughcut {

/// The best is the one that most uncovered rows meet; then the one that fewest rows meet; then the first.
struct Candidate {
  std::uint32_t count;
  std::uint32_t block_size;
  Condition condition;

  /// Whether it is worse.
  bool operator<(const Candidate& other) const {
    return std::tie(count, other.block_size, other.condition) < std::tie(other.count, block_size, condition);
  }
};

class SparseGrowth {
 public:
  /// None unless most cells hold their attribute's usual value. `block_sizes` is by the conditions' numbers.
  static std::optional<SparseGrowth> of(const RowIndex& index, std::span<const std::uint32_t> weights,
                                        std::span<const std::uint32_t> block_sizes);

  /// About how many cells `grow` visits, from this many rows.
  std::size_t cost(std::size_t rows) const;

  /// Offers the best condition for `rows`, and keeps those that meet it, until `completes` accepts one.
  /// Attributes may be offered again.
  void grow(BitSet rows, const std::function<bool(Condition)>& completes) const;

 private:
  class Growth;

  SparseGrowth(const RowIndex& index, std::span<const std::uint32_t> weights,
               std::span<const std::uint32_t> block_sizes)
      : index_(index), weights_(weights), block_sizes_(block_sizes) {}

  const RowIndex& index_;
  std::span<const std::uint32_t> weights_;
  std::span<const std::uint32_t> block_sizes_;
  /// Each attribute's usual value, the best first if their counts tie.
  std::vector<Candidate> usual_;
  /// By attribute, its place in `usual_`.
  std::vector<std::uint32_t> places_;
  /// The unusual cells, row after row.
  std::vector<Condition> cells_;
  std::vector<std::size_t> starts_;
};

}  // namespace roughcut
