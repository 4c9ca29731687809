#include "fuzzy/repeated_rows.hpp"

#include <cmath>
#include <unordered_map>

#include "random.hpp"
#include "table/ranking.hpp"

namespace roughcut {

std::vector<std::int32_t> group_repeated_rows(const World& world, const DealtTable& attributes) {
  const auto rows = static_cast<double>(attributes.rows);
  std::vector<std::uint64_t> hashes(attributes.rows);
  // −log of the chance that two rows match on every attribute.
  ExactSum surprise;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t place = 0; place < attributes.columns.size(); ++place) {
    const std::vector<double>& values = attributes.columns[place].values;
    if (values.empty()) continue;
    const std::vector<std::int32_t> codes = code_values(values);
    std::vector<double> counts(codes.size());
    for (const std::int32_t code : codes) ++counts[code];
    double matches = 0;
    for (const double count : counts) matches += count * count;
#pragma omp critical
    {
      surprise.add(std::log2(rows * rows / matches));
      for (std::size_t row = 0; row < codes.size(); ++row)
        hashes[row] += mix_bits((place + 1) << 32 | codes[row]);
    }
  }
  world.sum(std::span(&surprise, 1));
  if (surprise.value() <= 2 * std::log2(rows) + 7) return {};

  world.sum(hashes);
  std::unordered_map<std::uint64_t, std::int32_t> group_of(hashes.size());
  std::vector<std::int32_t> groups;
  groups.reserve(hashes.size());
  for (const std::uint64_t hash : hashes)
    groups.push_back(group_of.emplace(hash, group_of.size()).first->second);
  return groups;
}

}  // namespace roughcut
