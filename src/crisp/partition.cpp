#include "crisp/partition.hpp"

#include <numeric>

#include "table/ranking.hpp"

namespace roughcut {

Partition one_block(std::vector<Row> rows) {
  Partition whole{std::move(rows)};
  if (!whole.empty()) whole.starts.push_back(static_cast<Row>(whole.rows.size()));
  return whole;
}

Partition rows_by_class(std::span<const std::int32_t> classes) {
  if (classes.empty()) return {};
  std::vector<Row> next(count_codes(classes));
  for (const std::int32_t c : classes) ++next[c];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), Row{0});
  std::vector<Row> rows(classes.size());
  for (Row row = 0; row < rows.size(); ++row) rows[next[classes[row]]++] = row;
  return one_block(std::move(rows));
}

ValueCounter::ValueCounter(Code levels) {
  thread_local std::vector<std::uint32_t> zeros;
  thread_local std::vector<Code> met;
  if (zeros.size() <= levels) {
    zeros.resize(levels + 1);
    met.resize(levels + 1);
  }
  counts = zeros.data();
  values_ = met.data();
}

}  // namespace roughcut
