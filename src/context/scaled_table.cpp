#include "context/scaled_table.hpp"

#include <algorithm>
#include <unordered_set>

#include "error.hpp"
#include "table/cleaning.hpp"

namespace roughcut::formal {

std::vector<std::string> ScaledTable::attribute_names() const {
  std::vector<std::string> names;
  names.reserve(attributes.size());
  for (const Attribute& attribute : attributes) names.push_back(attribute.name);
  return names;
}

void ScaledTable::check_names() const {
  std::unordered_set<std::string_view> taken;
  for (const Scale& scale : scales) {
    if (!taken.insert(scale.column).second) {
      throw Error(ExitCode::bad_data,
                  "duplicate name: the context has a column '{}' already; --ignore passes over the new one, "
                  "and --drop-attributes lets it replace the old",
                  scale.column);
    }
  }
  for (const Attribute& attribute : attributes) {
    if (attribute.name != scales[attribute.scale].column && !taken.insert(attribute.name).second) {
      throw Error(ExitCode::bad_data, "duplicate name: '{}' would mean two things; rename a column",
                  attribute.name);
    }
  }
}

/// Sets the column's bits in `holders`, which has a row for each attribute. A code past those of
/// `attribute_of_code` becomes a new attribute.
void ScaledTable::mark_cells(std::size_t scale, const Column& column, std::vector<int> attribute_of_code,
                             BitMatrix& holders) {
  const std::vector<std::int32_t> codes = code_cells(scales[scale], column);
  for (std::size_t code = attribute_of_code.size(); code < scales[scale].labels.size(); ++code) {
    attribute_of_code.push_back(static_cast<int>(attributes.size()));
    attributes.push_back({scales[scale].attribute_name(code), scale, code});
  }
  check_context_size(object_rows.size(), attributes.size());
  // Cells with no attribute go to a spare row, since a branch on them would mispredict.
  const std::size_t spare = attributes.size();
  holders.resize_rows(spare + 1);
  std::vector<std::span<std::uint64_t>> rows_by_code{holders.row(spare)};
  for (const int attribute : attribute_of_code)
    rows_by_code.push_back(holders.row(attribute < 0 ? spare : attribute));
  for (std::size_t object = 0; object < codes.size(); ++object)
    set_bit(rows_by_code[codes[object] + 1], object);
  holders.resize_rows(spare);
}

void ScaledTable::add_columns(std::size_t count, const Columns& column_at) {
  BitMatrix holders = context.incidence.transposed();
  for (std::size_t i = 0; i < count; ++i) {
    Column column = column_at(i);
    if (column.values.size() > object_rows.size()) keep_rows(column, object_rows);
    scales.push_back(learn_scale(column, bins, fill_gaps));
    mark_cells(scales.size() - 1, column, {}, holders);
  }
  context.incidence = holders.transposed();
}

void ScaledTable::keep_attributes(std::span<const std::uint32_t> kept) {
  if (kept.size() == attributes.size()) return;
  context.incidence = context.incidence.transposed().select_rows(kept).transposed();
  std::vector<bool> is_used(scales.size());
  for (const std::uint32_t attribute : kept) is_used[attributes[attribute].scale] = true;
  std::vector<std::size_t> place_now;
  for (Scale& scale : std::exchange(scales, {})) {
    const bool stays = is_used[place_now.size()];
    place_now.push_back(scales.size());
    if (stays) {
      scales.push_back(std::move(scale));
    } else {
      left_out.emplace_back(scale.column, "dropped by an update");
    }
  }
  const std::vector<Attribute> all = std::exchange(attributes, {});
  for (const std::uint32_t i : kept)
    attributes.push_back({all[i].name, place_now[all[i].scale], all[i].code});
}

std::vector<std::uint32_t> ScaledTable::drop_rows(const std::vector<bool>& is_dropped) {
  std::vector<std::uint32_t> kept;
  std::size_t next_object = 0;
  std::size_t rows_kept = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const bool is_object = next_object < object_rows.size() && object_rows[next_object] == row;
    if (!is_dropped[row]) {
      if (is_object) {
        object_rows[kept.size()] = rows_kept;
        if (context.has_classes()) context.classes[kept.size()] = context.classes[next_object];
        kept.push_back(next_object);
      }
      if (!row_names.empty()) std::swap(row_names[rows_kept], row_names[row]);
      ++rows_kept;
    }
    next_object += is_object ? 1 : 0;
  }
  rows = rows_kept;
  object_rows.resize(kept.size());
  if (!row_names.empty()) row_names.resize(rows);
  if (context.has_classes()) context.classes.resize(kept.size());
  context.incidence = context.incidence.select_rows(kept);
  return kept;
}

void ScaledTable::add_rows(std::size_t count, const Columns& column_of_scale,
                           std::optional<Column> target_column) {
  std::vector<std::uint32_t> used = first_places<std::uint32_t>(count);
  if (target && target_column) {
    std::erase_if(used, [&](std::uint32_t row) { return is_missing(target_column->values[row]); });
    keep_rows(*target_column, used);
    for (const std::int32_t code : code_cells(*target, *target_column)) context.classes.push_back(code);
  }
  for (const std::uint32_t row : used) object_rows.push_back(rows + row);
  rows += count;

  std::vector<std::vector<int>> attribute_of_code;
  for (const Scale& scale : scales) attribute_of_code.emplace_back(scale.labels.size(), -1);
  for (std::size_t i = 0; i < attributes.size(); ++i)
    attribute_of_code[attributes[i].scale][attributes[i].code] = static_cast<int>(i);
  BitMatrix holders(attributes.size(), used.size());
  for (std::size_t scale = 0; scale < scales.size(); ++scale) {
    Column column = column_of_scale(scale);
    keep_rows(column, used);
    mark_cells(scale, column, attribute_of_code[scale], holders);
  }
  if (attributes.size() > context.attributes()) {
    BitMatrix earlier = context.incidence.transposed();
    earlier.resize_rows(attributes.size());
    context.incidence = earlier.transposed();
  }
  context.incidence.append_rows(holders.transposed());
}

}  // namespace roughcut::formal
