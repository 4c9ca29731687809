#include "related/row_sets.hpp"

#include <algorithm>
#include <utility>

#include "related/entities.hpp"
#include "related/repeated_rows.hpp"
#include "table/agreement.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

/// What `agreement` takes: a continuous target's ranks, or the classes.
std::vector<double> answers_of(const Target& target) {
  if (target.type == TargetType::continuous) return target.ranks;
  return {target.classes.begin(), target.classes.end()};
}

/// Collective. The sets of rows that are equal on these attributes, wherever both have a value.
std::vector<std::int32_t> group_despite_gaps(const Comm& comm, const Table& attributes,
                                             const BinnedTable& table, const std::vector<int>& fixed) {
  std::vector<std::int32_t> equal =
      group_equal_rows(comm, attributes, std::vector<std::size_t>(fixed.begin(), fixed.end()));
  const std::vector<int> gappy = from_owners(comm, table.owners, fixed, [&](int a) {
    return int{has_stray_gaps(table.columns[a]) && table.columns[a].known() < attributes.rows};
  });
  if (std::count(gappy.begin(), gappy.end(), 1) == 0) return equal;
  // Each byte of a sketch is a hash of a cell. Few columns get several each.
  std::vector<int> bytes(loo::sketch_columns -
                         (fixed.size() < loo::sketch_columns ? loo::sketch_columns % fixed.size() : 0));
  std::iota(bytes.begin(), bytes.end(), 0);
  std::vector<int> owners;
  owners.reserve(bytes.size());
  for (const int byte : bytes) owners.push_back(table.owners[fixed[byte % fixed.size()]]);
  const Sketches sketches(from_owners(comm, owners, bytes, [&](int byte) {
    const std::size_t place = byte % fixed.size();
    std::vector<std::uint8_t> hashes;
    hashes.reserve(attributes.rows);
    for (const double cell : attributes.columns[fixed[place]].values) {
      hashes.push_back(gappy[place] != 0 && is_missing(cell) ? Sketches::unknown
                                                             : hash_of_cell(cell, byte) % Sketches::unknown);
    }
    return hashes;
  }));
  const std::vector<std::int32_t> joined = join_near_copies(sketches, 0);
  // Where the columns only just tell the entities apart, gaps chain them into one.
  std::vector<std::size_t> sizes(count_codes(joined));
  for (const std::int32_t set : joined) ++sizes[set];
  return 4 * *std::max_element(sizes.begin(), sizes.end()) > joined.size() ? equal : joined;
}

}  // namespace

double target_agreement(const Target& target, const std::vector<std::int32_t>& sets) {
  RowPairs pairs;
  std::vector<std::uint32_t> last;
  for (std::uint32_t row = 0; row < sets.size(); ++row) {
    if (sets[row] == std::ssize(last)) {
      last.push_back(row);
    } else {
      pairs.emplace_back(std::exchange(last[sets[row]], row), row);
    }
  }
  return pairs.empty() ? 0 : agreement(answers_of(target), target.type == TargetType::continuous, pairs);
}

std::optional<RowSets> find_near_copies(const Comm& comm, const RowProbe& probe) {
  if (probe.sketches.empty()) return std::nullopt;
  const auto widest = static_cast<int>(254 * loo::copy_reach * static_cast<double>(probe.fine.size()));
  Probes probes = probe.probes;
  std::optional<int> radius = copy_radius(probes, probe.finest, widest, loo::common_share);
  // More copies than a list holds show among fewer rows.
  constexpr std::size_t fewest_rows = 4 * loo::listed_neighbours;
  for (std::size_t rows = probe.sketches.size(); !radius && rows > fewest_rows;) {
    rows = std::max(fewest_rows, rows / 8);
    probes = probe.probe(comm, rows);
    radius = copy_radius(probes, probe.finest, widest, loo::entity_share);
  }
  if (!radius || are_crowded(probe.sketches, probes, *radius)) return std::nullopt;
  return RowSets{join_near_copies(probe.sketches, *radius)};
}

std::optional<RowSets> find_partial_copies(const Comm& comm, const Problem& problem, const BinnedTable& table,
                                           const std::vector<Variety>& varieties, const RowProbe& probe) {
  if (probe.sketches.empty() || probe.fine.size() < 2) return std::nullopt;
  std::vector<std::size_t> numbers;
  for (std::size_t place = 0; place < probe.sketched.size(); ++place) {
    if (varieties[probe.sketched[place]].is_fine) numbers.push_back(place);
  }
  std::vector<int> closest;
  for (const std::size_t place : closest_columns(probe.sketches, probe.probes, numbers))
    closest.push_back(probe.sketched[place]);
  if (closest.size() == probe.sketched.size()) return std::nullopt;
  std::optional<RowSets> sets =
      find_near_copies(comm, RowProbe(comm, problem.attributes, table, varieties, closest));
  if (!sets || target_agreement(problem.target, sets->of_row) <
                   std::max(loo::least_agreement, 2 * loo::related_z / std::sqrt(problem.rows())))
    return std::nullopt;
  std::sort(closest.begin(), closest.end());
  sets->attributes = std::move(closest);
  return sets;
}

std::optional<RowSets> find_entities(const Comm& comm, const Problem& problem, const BinnedTable& table,
                                     const std::vector<Variety>& varieties) {
  const std::size_t rows = problem.rows();
  const std::vector<std::uint32_t> sample = spread_rows(
      rows, std::min(rows, static_cast<std::size_t>(loo::entity_sample_factor * std::sqrt(rows))));
  // A column that nearly always has one value tells nothing of who a row is.
  std::vector<int> varied = table.all();
  std::erase_if(varied, [&](int a) { return varieties[a].surprise < 0.5; });
  std::stable_sort(varied.begin(), varied.end(),
                   [&](int a, int b) { return varieties[a].surprise > varieties[b].surprise; });
  varied.resize(std::min(varied.size(), loo::most_entity_columns));
  const std::vector<SampledColumn> columns = from_owners(comm, table.owners, varied, [&](int a) {
    const BinnedColumn& binned = table.columns[a];
    std::vector<std::uint64_t> hashes;
    hashes.reserve(sample.size());
    for (const std::uint32_t row : sample)
      hashes.push_back(hash_of_cell(problem.attributes.columns[a].values[row]));
    const std::vector<std::uint32_t> firsts = first_equals(hashes);
    const std::vector<std::uint8_t> place_of = grid_places(binned);
    const std::size_t stray = has_stray_gaps(binned) ? binned.gap() : binned.levels();
    SampledColumn column(sample.size());
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const std::size_t level = binned.codes[sample[i]];
      column[i] = {level == stray ? stray_gap : firsts[i], place_of[level]};
    }
    return column;
  });
  const bool ordered = problem.target.type == TargetType::continuous;
  std::vector<double> target;
  target.reserve(sample.size());
  for (const std::uint32_t row : sample)
    target.push_back(ordered ? problem.target.ranks[row] : problem.target.classes[row]);
  std::vector<int> fixed;
  for (const std::size_t place : find_fixed_columns(columns, target, ordered)) fixed.push_back(varied[place]);
  if (fixed.empty()) return std::nullopt;
  RowSets sets{group_despite_gaps(comm, problem.attributes, table, fixed), fixed};
  std::sort(sets.attributes.begin(), sets.attributes.end());
  return sets;
}

}  // namespace roughcut
