#pragma once

#include <cstring>

#include "crisp/shard.hpp"
#include "filters/peers.hpp"

namespace roughcut {

/// The ranks, each with the run of rows that `deal_rows` gives it.
class RankPeers : public Peers {
 public:
  RankPeers(const World& ranks, std::size_t rows) : world(ranks) {
    count = world.size();
    whole_rows = rows;
    first_row = first_row_of(world.rank());
    own_rows = first_row_of(world.rank() + 1) - first_row;
  }

  const World& world;

  std::size_t first_row_of(int rank) const { return whole_rows * rank / count; }

  void sum(std::span<std::uint32_t> values) const override {
    if (count == 1 || values.empty()) return;
    // Two to a word: no count reaches 2^32, so nothing carries.
    std::vector<std::uint64_t> words((values.size() + 1) / 2);
    std::memcpy(words.data(), values.data(), values.size_bytes());
    world.sum(words);
    std::memcpy(values.data(), words.data(), values.size_bytes());
  }

  void sum(std::span<std::int64_t> values) const override { world.sum(values); }

  std::vector<std::uint64_t> gather(const std::vector<std::uint64_t>& values) const override {
    return joined(world.all_gather(values));
  }

  CodedTable deal_by_class(CodedTable own) const override {
    if (count == 1) return own;
    std::vector<std::vector<Row>> rows_for(count);
    for (Row row = 0; row < own_rows; ++row) rows_for[own.classes[row] % count].push_back(row);
    return move_rows(world, {std::move(own), std::vector<Row>(own_rows), whole_rows}, rows_for).table;
  }
};

}  // namespace roughcut
