#include "read/layout.hpp"

#include "text/words.hpp"

namespace roughcut {

std::optional<Layout> find_layout(std::string_view head, bool, const ReadSettings& settings) {
  Layout layout;
  layout.dialect = {settings.separator.value_or(','), settings.quoting.value_or(Quoting::doubled)};
  CellCursor cursor(without_byte_order_mark(head), layout.dialect);
  while (cursor.at != cursor.end && cursor.skip_empty_row()) {
  }
  if (cursor.at == cursor.end) return layout;
  for (std::string& name : cursor.take_record()) layout.columns.push_back({std::move(name)});
  layout.fewest_cells = layout.columns.size();
  layout.has_header = true;
  layout.data_offset = cursor.at - head.data();
  layout.data_line = cursor.line + 1;
  return layout;
}

}  // namespace roughcut
