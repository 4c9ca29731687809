#include "api/select.hpp"

#include "methods/methods.hpp"

namespace roughcut {

Result select(const Run& run, Table table, const Config& config) {
  check_selecting(config);
  if (!takes_sparse_columns(config)) make_dense(run.comm, table);
  return entry_of(config.method).select(run, std::move(table), config);
}

void check_selecting(const Config& config) {
  check_ranges(config);
  entry_of(config.method).check(config);
}

bool takes_sparse_columns(const Config& config) {
  const Family family = entry_of(config.method).family;
  return family == Family::crisp ? config.uses_partitions()
                                 : family != Family::fuzzy && family != Family::context;
}

}  // namespace roughcut
