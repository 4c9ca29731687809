#include "fuzzy/row_sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "default_method.hpp"
#include "fuzzy/block_kernel.hpp"
#include "random.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

/// Each class's rows in a sample of about `size`: the same number of each, or all of a class that has fewer.
/// The intervals of a continuous target keep their proportions.
std::vector<std::size_t> quotas_of(const Target& target, std::size_t size) {
  std::vector<std::size_t> quotas = class_sizes(target);
  const std::size_t rows = target.classes.size();
  if (size >= rows) return quotas;
  if (target.type != TargetType::classes) {
    for (std::size_t& quota : quotas) quota = (quota * size + rows - 1) / rows;
    return quotas;
  }
  std::vector<std::size_t> rising = quotas;
  std::sort(rising.begin(), rising.end());
  std::size_t whole = 0;
  for (; rising[whole] * (rising.size() - whole) < size; ++whole) size -= rising[whole];
  // With more classes than rows to draw, a row is still of no use without a classmate.
  const std::size_t most = std::max<std::size_t>(2, size / (rising.size() - whole));
  for (std::size_t& quota : quotas) quota = std::min(quota, most);
  return quotas;
}

}  // namespace

std::size_t usual_sample_rows(const Target& target) {
  const std::size_t rows = target.classes.size();
  double size = std::clamp<double>(loo::sample_factor * std::sqrt(rows), loo::fewest_sample_rows,
                                   loo::most_sample_rows);
  if (target.type == TargetType::classes) {
    // More rows of the commonest class would only spread the others too thinly over the blocks.
    const std::vector<std::size_t> sizes = class_sizes(target);
    const auto others = static_cast<double>(rows - *std::max_element(sizes.begin(), sizes.end()));
    size = std::min(size, others / loo::class_rows_a_block * loo::fewest_block_rows);
  }
  return std::min(rows, std::max(static_cast<std::size_t>(size), loo::most_block_rows));
}

std::size_t usual_block_rows(const Target& target) {
  const std::vector<std::size_t> quotas = quotas_of(target, usual_sample_rows(target));
  const auto size = static_cast<double>(std::accumulate(quotas.begin(), quotas.end(), std::size_t{0}));
  double entropy = 0;
  for (const std::size_t quota : quotas) {
    const double share = static_cast<double>(quota) / size;
    if (quota > 0 && target.type == TargetType::classes) entropy -= share * std::log(share);
  }
  // The exponential of the entropy counts the classes as if they were equally common.
  const double wanted =
      std::max(loo::class_rows_a_block * std::exp(entropy), std::pow(loo::most_block_rows, 2) / size);
  // In whole tiles of the kernel.
  return std::clamp(std::lround(wanted / tile_rows) * tile_rows, loo::fewest_block_rows,
                    loo::most_block_rows);
}

RowSample draw_sample(const Scoring& scoring, std::size_t size) {
  const Target& target = scoring.target;
  const std::vector<std::size_t> quotas = quotas_of(target, size);
  std::vector<std::size_t> ends(quotas.size());
  std::partial_sum(quotas.begin(), quotas.end(), ends.begin());
  RowSample sample{std::vector<std::uint32_t>(ends.back()),
                   {scoring.relation,
                    scoring.measure,
                    scoring.prior,
                    {target.type, target.name, {}, target.class_names, {}},
                    {},
                    scoring.seed},
                   {},
                   {}};
  std::vector<std::size_t> unseen = class_sizes(target);
  const double sampled_share = static_cast<double>(ends.back()) / static_cast<double>(scoring.rows());
  for (std::size_t c = 0; c < quotas.size(); ++c) {
    const bool is_weighted = target.type == TargetType::classes && quotas[c] > 0;
    sample.class_weights.push_back(
        is_weighted ? sampled_share * static_cast<double>(unseen[c]) / static_cast<double>(quotas[c]) : 1);
  }

  // Selection sampling: a row is taken with the chance of the rows still wanted among those still to come.
  Random random(scoring.seed);
  std::vector<std::size_t> wanted = quotas;
  for (std::uint32_t row = 0; row < scoring.rows(); ++row) {
    const std::int32_t c = target.classes[row];
    if (random.uniform() * static_cast<double>(unseen[c]--) < static_cast<double>(wanted[c]))
      sample.rows[ends[c] - wanted[c]--] = row;
  }
  std::vector<double> groups;
  for (const std::uint32_t row : sample.rows) {
    sample.scoring.target.classes.push_back(target.classes[row]);
    if (!target.ranks.empty()) sample.scoring.target.ranks.push_back(target.ranks[row]);
    groups.push_back(scoring.groups[row]);
  }
  sample.scoring.groups = code_values(groups);

  // Each class is spread evenly from 0 to 1, in an order of its own.
  std::vector<double> turns;
  for (const std::size_t quota : quotas) {
    for (const std::uint32_t turn : random.permutation(quota))
      turns.push_back((turn + random.uniform()) / static_cast<double>(quota));
  }
  sample.shuffled = rank_values(turns).order;
  return sample;
}

}  // namespace roughcut
