#pragma once

#include <functional>
#include <optional>

#include "crisp/block_sums.hpp"
#include "crisp/fingerprint.hpp"
#include "crisp/shard.hpp"

namespace roughcut {

/// A discrete table with its rows partitioned across ranks. Every call is collective.
///
/// Once a request's base has blocks small enough to share evenly, rows are dealt by those blocks. Any
/// superset of it then has each block on one rank, and ranks send only partial sums. Until then they send
/// each candidate's class counts to one rank, a different one for each candidate.
class DealtRows : public BlockSums {
 public:
  DealtRows(const Comm& comm, Shard shard);
  DealtRows(const DealtRows&) = delete;
  DealtRows& operator=(const DealtRows&) = delete;

  int attributes() const { return shard_.table.attributes(); }
  std::size_t rows() const { return shard_.whole_rows; }

  std::vector<ExactSum> sum(const BlockTerm& term, const Request& request) override;

  /// Calls `use` for extension i on rank i modulo the ranks, from any thread, with the block of every row of
  /// the whole table.
  void for_each_partition(const Request& request, const std::function<void(std::size_t, const Codes&)>& use);

 private:
  bool has_whole_blocks(std::span<const int> attributes) const;
  /// Does nothing if that would give some rank far more than its share.
  void try_dealing_by(const std::vector<int>& attributes);
  const std::vector<Fingerprint>& fingerprints(const std::vector<int>& attributes);
  std::vector<ExactSum> sum_sharing_base(const BlockTerm& term, const Request& request,
                                         const std::vector<int>& shared);
  std::vector<ExactSum> sum_by_sending_counts(const BlockTerm& term, const Request& request);

  const Comm& comm_;
  Shard shard_;
  std::optional<TableSums> own_sums_;
  std::optional<std::vector<int>> dealt_by_;
  /// The own rows' fingerprints on the attributes last asked for.
  std::vector<int> printed_;
  std::vector<Fingerprint> prints_;
};

}  // namespace roughcut
