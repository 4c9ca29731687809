#include "context/cxt.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace roughcut::formal {
namespace {

/// The format has one name a line, and no way to quote.
std::string as_line(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return name + '\n';
}

}  // namespace

void write_cxt(TextWriter& file, const ScaledTable& table, std::span<const int> attributes) {
  const BitMatrix& incidence = table.context.incidence;
  file.write(fmt::format("B\n\n{}\n{}\n\n", incidence.rows(), attributes.size()));
  for (const std::uint32_t row : table.object_rows) {
    const bool is_named = !table.row_names.empty() && !table.row_names[row].empty();
    file.write(as_line(is_named ? table.row_names[row] : std::to_string(row + 1)));
  }
  for (const int attribute : attributes) file.write(as_line(table.attributes[attribute].name));
  std::string line(attributes.size() + 1, '\n');
  for (std::size_t object = 0; object < incidence.rows(); ++object) {
    for (std::size_t i = 0; i < attributes.size(); ++i)
      line[i] = ".X"[has_bit(incidence.row(object), attributes[i]) ? 1 : 0];
    file.write(line);
  }
}

}  // namespace roughcut::formal
