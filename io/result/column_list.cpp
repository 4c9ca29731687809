#include "result/column_list.hpp"

#include "hdf5/values.hpp"

namespace roughcut {

void write_column_list(std::int64_t file, const std::vector<std::string>& names) {
  const h5::Handle state =
      h5::has_child(file, "state") ? h5::open(file, "state") : h5::create_group(file, "state");
  h5::write_list(state, "table_columns", names);
}

std::vector<std::string> read_column_list(std::int64_t file) {
  if (!h5::has_child(file, "state")) return {};
  const h5::Handle state = h5::open(file, "state");
  if (!h5::has_child(state, "table_columns")) return {};
  return h5::read_list<std::string>(h5::open(state, "table_columns"));
}

}  // namespace roughcut
