#include "related/repeated_rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "random.hpp"
#include "table/ranking.hpp"
#include "text/words.hpp"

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
bool matches_mean_copies(const Comm& comm, const Table& attributes) {
  const double enough = 2 * std::log2(attributes.rows) + 7;
  ExactSum surprise;
  // A few columns mostly settle it, and each costs a sort.
  for (const Column& column : attributes.columns) {
    if (!column.values.empty() && surprise.value() <= enough) surprise.add(surprise_of(column.values));
  }
  comm.sum(std::span(&surprise, 1));
  return surprise.value() > enough;
}

/// Adds a column's cells to the hashes of these rows.
void add_to_hashes(const Table& attributes, std::size_t place, const std::vector<std::uint32_t>& rows,
                   std::vector<std::uint64_t>& hashes) {
  const std::vector<double>& values = attributes.columns[place].values;
  const std::uint64_t salt = mix_bits(place + 1);
  for (std::size_t i = 0; i < rows.size(); ++i) hashes[i] += hash_of_cell(values[rows[i]], salt);
}

/// The rows that match another on all of this rank's columns, or on the first few if those leave hardly any.
std::vector<std::uint32_t> rows_that_may_repeat(const Table& attributes,
                                                const std::vector<std::size_t>& places) {
  std::vector<std::uint32_t> rows(attributes.rows);
  std::iota(rows.begin(), rows.end(), 0U);
  std::vector<std::uint64_t> hashes(rows.size());
  // Finding the matches costs as much as hashing several columns, so it is done ever more rarely.
  for (std::size_t done = 0, due = 4; done < places.size() && !rows.empty();) {
    add_to_hashes(attributes, places[done++], rows, hashes);
    if (done < due && done < places.size()) continue;
    due *= 4;
    const std::vector<std::uint32_t> firsts = first_equals(hashes);
    std::vector<char> repeats(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (firsts[i] != i) repeats[i] = repeats[firsts[i]] = 1;
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[kept] = rows[i];
      hashes[kept] = hashes[i];
      kept += repeats[i];
    }
    rows.resize(kept);
    hashes.resize(kept);
  }
  return rows;
}

}  // namespace

std::vector<std::int32_t> group_equal_rows(const Comm& comm, const Table& attributes,
                                           const std::vector<std::size_t>& places) {
  std::vector<std::size_t> own = places;
  std::erase_if(own, [&](std::size_t place) { return attributes.columns[place].values.empty(); });
  // Only the rows of the shortest list need their hashes sent.
  std::vector<std::uint32_t> rows = rows_that_may_repeat(attributes, own);
  auto shortest = static_cast<std::int64_t>(rows.size() * comm.size() + comm.rank());
  comm.min({&shortest, 1});
  comm.broadcast(rows, static_cast<int>(shortest % comm.size()));
  std::vector<std::uint64_t> hashes(rows.size());
  for (const std::size_t place : own) add_to_hashes(attributes, place, rows, hashes);
  comm.sum(hashes);

  const std::vector<std::uint32_t> firsts = first_equals(hashes);
  std::vector<std::int32_t> groups = first_places<std::int32_t>(attributes.rows);
  for (std::size_t i = 0; i < rows.size(); ++i) groups[rows[i]] = static_cast<std::int32_t>(rows[firsts[i]]);
  number_by_first(groups);
  return groups;
}

std::string note_on_copies(std::size_t rows, bool nearly) {
  return fmt::format("{} {} an earlier row. Copies are not used to predict each other.", counted(rows, "row"),
                     nearly      ? "repeat or nearly repeat"
                     : rows == 1 ? "repeats"
                                 : "repeat");
}

std::vector<std::int32_t> group_repeated_rows(const Comm& comm, const Table& attributes) {
  std::vector<std::size_t> all(attributes.columns.size());
  std::iota(all.begin(), all.end(), 0U);
  std::vector<std::int32_t> groups = group_equal_rows(comm, attributes, all);
  const bool any_repeats = groups.back() + 1 < std::ssize(groups);
  if (any_repeats && !matches_mean_copies(comm, attributes)) std::iota(groups.begin(), groups.end(), 0);
  return groups;
}

}  // namespace roughcut
