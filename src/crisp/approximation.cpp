#include "crisp/approximation.hpp"

#include "crisp/block_term.hpp"

namespace roughcut {

std::vector<Approximation> approximate(const Codes& blocks, std::span<const std::int32_t> classes,
                                       std::size_t class_count, double precision, bool list_rows) {
  std::vector<Approximation> all(class_count);
  const Partition partition = refine(rows_by_class(classes), blocks);
  for (std::size_t b = 0; b < partition.size(); ++b) {
    const BlockRows block = partition[b];
    const auto size = static_cast<std::uint32_t>(block.size());
    const auto include = [&](std::size_t& count, std::vector<Row>& rows) {
      count += size;
      if (list_rows) rows.insert(rows.end(), block.begin(), block.end());
    };
    for_each_class(block, classes, [&](BlockRows run) {
      Approximation& one = all[classes[run.front()]];
      const auto part = static_cast<std::uint32_t>(run.size());
      one.rows += part;
      if (reaches_precision(part, size, precision)) include(one.lower, one.lower_rows);
      if (!reaches_precision(size - part, size, precision)) include(one.upper, one.upper_rows);
    });
  }
  for (Approximation& one : all) {
    std::sort(one.lower_rows.begin(), one.lower_rows.end());
    std::sort(one.upper_rows.begin(), one.upper_rows.end());
  }
  return all;
}

}  // namespace roughcut
