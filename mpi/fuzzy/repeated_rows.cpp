#include "fuzzy/repeated_rows.hpp"

#include <bit>
#include <cmath>

#include "random.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

/// −log of the chance that two rows match on this column.
double surprise_of(const std::vector<double>& values) {
  const Ranking ranking = rank_values(values);
  double matches = std::pow(values.size() - ranking.order.size(), 2);
  for (std::size_t place = 0; place < ranking.distinct.size(); ++place)
    matches += std::pow(ranking.count(place), 2);
  return std::log2(std::pow(values.size(), 2) / matches);
}

/// Whether chance cannot explain two rows that match on every attribute.
bool matches_mean_copies(const World& world, const DealtTable& attributes) {
  const double enough = 2 * std::log2(attributes.rows) + 7;
  ExactSum surprise;
  // A few columns mostly settle it, and each costs a sort.
  for (const Column& column : attributes.columns) {
    if (!column.values.empty() && surprise.value() <= enough) surprise.add(surprise_of(column.values));
  }
  world.sum(std::span(&surprise, 1));
  return surprise.value() > enough;
}

std::vector<std::uint64_t> hash_rows(const World& world, const DealtTable& attributes) {
  std::vector<std::uint64_t> hashes(attributes.rows);
  for (std::size_t place = 0; place < attributes.columns.size(); ++place) {
    const std::vector<double>& values = attributes.columns[place].values;
    const std::uint64_t salt = mix_bits(place + 1);
    for (std::size_t row = 0; row < values.size(); ++row)
      hashes[row] += mix_bits(
          salt + std::bit_cast<std::uint64_t>(is_missing(values[row]) ? missing_cell : values[row] + 0.0));
  }
  world.sum(hashes);
  return hashes;
}

}  // namespace

std::vector<std::int32_t> group_repeated_rows(const World& world, const DealtTable& attributes) {
  if (!matches_mean_copies(world, attributes)) return {};
  const std::vector<std::uint64_t> hashes = hash_rows(world, attributes);
  // Open addressing, since a node for each row would be the peak of a rank's memory.
  std::vector<std::int32_t> first_rows(2 * hashes.size(), -1);
  std::vector<std::int32_t> groups(hashes.size());
  std::int32_t count = 0;
  for (std::size_t row = 0; row < hashes.size(); ++row) {
    std::size_t slot = hashes[row] % first_rows.size();
    while (first_rows[slot] >= 0 && hashes[first_rows[slot]] != hashes[row])
      slot = (slot + 1) % first_rows.size();
    if (first_rows[slot] < 0) first_rows[slot] = static_cast<std::int32_t>(row);
    groups[row] = first_rows[slot] == static_cast<std::int32_t>(row) ? count++ : groups[first_rows[slot]];
  }
  return groups;
}

}  // namespace roughcut
