#include "crisp/granules.hpp"

#include <map>
#include <numeric>

#include "crisp/partition.hpp"

namespace roughcut {
namespace {

/// Sorts rows by their codes, and returns whether each starts a granule.
std::vector<bool> sort_by_codes(const CodedTable& table, std::vector<Row>& order) {
  std::vector<bool> starts(order.size() + 1);
  starts.front() = true;
  std::vector<std::span<Row>> runs{order};
  std::vector<Row> unsorted;
  for (const Codes& column : table.columns) {
    ValueCounter counter(column.levels());
    for (const std::span<Row> run : std::exchange(runs, {})) {
      std::size_t start = 0;
      const auto report = [&](std::size_t end) {
        starts[run.data() - order.data() + end] = true;
        if (end - start > 1) runs.push_back(run.subspan(start, end - start));
        start = end;
      };
      unsorted.assign(run.begin(), run.end());
      column.visit(
          [&](const auto* codes) { split_block(unsorted, codes, counter, true, run.data(), report); });
    }
  }
  return starts;
}

/// Granules with the same description may be merged.
std::vector<std::uint32_t> describe(const Granules& granules, Row granule, Preserve preserve) {
  const bool pure = granules.is_pure(granule);
  if (preserve == Preserve::partition || (!pure && preserve == Preserve::discernibility)) return {granule};
  if (!pure && preserve == Preserve::positive_region) return {};
  const Row first = granules.starts[granule];
  const Row end = granules.starts[granule + 1];
  std::uint32_t divisor = 0;
  for (Row entry = first; entry < end; ++entry) divisor = std::gcd(divisor, granules.counts[entry]);
  std::vector<std::uint32_t> shares;
  for (Row entry = first; entry < end; ++entry) {
    shares.push_back(granules.entries.classes[entry]);
    shares.push_back(preserve == Preserve::distribution ? granules.counts[entry] / divisor : 1);
  }
  return shares;
}

}  // namespace

std::size_t Granules::positive_region() const {
  std::size_t rows = 0;
  for (std::size_t granule = 0; granule < size(); ++granule) {
    if (is_pure(granule)) rows += counts[starts[granule]];
  }
  return rows;
}

Granules granulate(const CodedTable& table, std::span<const std::uint32_t> counts) {
  std::vector<Row> order = rows_by_class(table.classes).rows;
  const std::vector<bool> starts_granule = sort_by_codes(table, order);
  Granules granules;
  std::vector<Row> firsts;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Row row = order[i];
    if (starts_granule[i]) granules.starts.push_back(static_cast<Row>(firsts.size()));
    if (starts_granule[i] || table.classes[row] != table.classes[firsts.back()]) {
      firsts.push_back(row);
      granules.counts.push_back(0);
    }
    granules.counts.back() += counts.empty() ? 1 : counts[row];
  }
  granules.starts.push_back(static_cast<Row>(firsts.size()));
  granules.entries = table.at_rows(firsts);
  return granules;
}

CodedTable consistent_form(const Granules& granules, Preserve preserve) {
  CodedTable table = granules.entries.at_rows(std::span(granules.starts).first(granules.size()));
  std::map<std::vector<std::uint32_t>, std::int32_t> classes;
  for (Row granule = 0; granule < granules.size(); ++granule) {
    const auto next = static_cast<std::int32_t>(classes.size());
    table.classes[granule] = classes.try_emplace(describe(granules, granule, preserve), next).first->second;
  }
  return table;
}

}  // namespace roughcut
