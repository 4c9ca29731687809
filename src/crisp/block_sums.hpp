#pragma once

#include <map>
#include <vector>

#include "crisp/block_term.hpp"
#include "search/scorer.hpp"

namespace roughcut {

/// Sums a term over the blocks of each subset that a request names, wherever the rows are.
class BlockSums {
 public:
  virtual ~BlockSums() = default;
  virtual std::vector<ExactSum> sum(const BlockTerm& term, const Request& request) = 0;
};

/// The attributes, ascending and once each: a weight means nothing to a crisp relation.
std::vector<int> attributes_of(const Subset& subset);

/// The attributes of `all` that are not in `some`. Both ascend.
std::vector<int> attributes_beyond(std::span<const int> all, std::span<const int> some);

inline bool takes_out(const Request& request) {
  const auto& extensions = request.extensions;
  return !extensions.empty() && !extensions[0].empty() && extensions[0][0].weight == taken_out;
}

/// The sums over one table, which must outlive it. A block is set aside once no split can change its term,
/// so a step costs only the rows still in doubt. Leaving out each of m attributes costs m log m passes.
class TableSums : public BlockSums {
 public:
  explicit TableSums(const CodedTable& table) : table_(table), whole_(rows_by_class(table.classes)) {}

  /// Terms of one kind must be the same in every call.
  std::vector<ExactSum> sum(const BlockTerm& term, const Request& request) override;

  /// A partition's blocks still in doubt, and the terms of the others.
  struct Doubt {
    Partition open;
    ExactSum settled;
  };

 private:
  struct Base {
    std::vector<int> attributes;
    Doubt doubt;
  };

  const CodedTable& table_;
  Partition whole_;
  /// The last request's base, which the next one most often extends.
  std::map<BlockTerm::Kind, Base> bases_;
};

}  // namespace roughcut
