#include "context/scaled_table.hpp"

#include <algorithm>
#include <unordered_set>

#include "error.hpp"
#include "parallel/replicas.hpp"
#include "table/cleaning.hpp"
#include "table/sparse.hpp"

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

/// The incidence of the source's `used_rows`, under all attributes. The columns belong to the scales from
/// `first_scale` on, which are learnt if they are new. A code that is new to its scale becomes an attribute.
/// `earlier` has the holders of the other scales' attributes.
BitMatrix ScaledTable::scale_cells(const Comm& comm, Table& source, const std::vector<int>& places,
                                   std::span<const std::uint32_t> used_rows, std::size_t first_scale,
                                   std::vector<Bits> earlier) {
  const std::size_t known_scales = scales.size();
  scales.resize(first_scale + places.size());
  std::vector<std::vector<int>> attribute_of_code;
  for (const Scale& scale : scales) attribute_of_code.emplace_back(scale.labels.size(), -1);
  for (std::size_t i = 0; i < attributes.size(); ++i)
    attribute_of_code[attributes[i].scale][attributes[i].code] = static_cast<int>(i);
  std::vector<int> owners(first_scale, -1);
  for (const int place : places) owners.push_back(source.owners[place]);

  std::vector<std::vector<std::int32_t>> codes(scales.size());
  comm.together([&] {
    in_parallel(places.size(), source.is_worth_threads(), [&](std::size_t i) {
      const std::size_t scale = first_scale + i;
      if (owners[scale] != comm.rank()) return;
      Column column = std::exchange(source.columns[places[i]], source.columns[places[i]].without_cells());
      if (column.sparse.is_sparse()) column = dense_copy(column);
      if (column.values.size() > used_rows.size()) keep_rows(column, used_rows);
      if (scale >= known_scales) scales[scale] = learn_scale(column, bins, fill_gaps);
      codes[scale] = code_cells(scales[scale], column);
    });
  });
  std::vector<int> coded(places.size());
  std::iota(coded.begin(), coded.end(), first_scale);
  std::vector<Scale> grown = from_owners(
      comm, owners, coded, [&](int scale) { return std::move(scales[scale]); }, false);
  for (const std::size_t scale : coded) {
    scales[scale] = std::move(grown[scale - first_scale]);
    for (std::size_t code = attribute_of_code[scale].size(); code < scales[scale].labels.size(); ++code) {
      attribute_of_code[scale].push_back(static_cast<int>(attributes.size()));
      attributes.push_back({scales[scale].attribute_name(code), scale, code});
    }
  }
  check_context_size(object_rows.size(), attributes.size());

  // Each owner lists the holders of its attributes one after another.
  const std::size_t words = words_for(used_rows.size());
  std::vector<std::size_t> starts(attributes.size());
  std::vector<std::size_t> sizes(comm.size());
  for (std::size_t i = earlier.size(); i < attributes.size(); ++i) {
    std::size_t& size = sizes[owners[attributes[i].scale]];
    starts[i] = std::exchange(size, size + words);
  }
  std::vector<std::uint64_t> own(sizes[comm.rank()]);
  in_parallel(scales.size(), source.is_worth_threads(), [&](std::size_t scale) {
    if (codes[scale].empty()) return;
    // Cells with no attribute go to a spare row, since a branch on them would mispredict.
    std::vector<std::uint64_t> spare(words);
    std::vector<std::span<std::uint64_t>> rows_by_code{spare};
    for (const int attribute : attribute_of_code[scale])
      rows_by_code.push_back(attribute < 0 ? spare : std::span(own).subspan(starts[attribute], words));
    const std::vector<std::int32_t> cells = std::move(codes[scale]);
    for (std::size_t object = 0; object < cells.size(); ++object)
      set_bit(rows_by_code[cells[object] + 1], object);
  });
  const std::vector<Shared<std::uint64_t>> by_owner = Replicas(comm).all_gather(std::move(own));
  std::vector<Bits> holders = std::move(earlier);
  for (std::size_t i = holders.size(); i < attributes.size(); ++i)
    holders.emplace_back(by_owner[owners[attributes[i].scale]].subspan(starts[i], words));
  return BitMatrix::of_columns(*comm.split_by_node(), used_rows.size(), holders);
}

void ScaledTable::add_columns(const Comm& comm, Table& source, const std::vector<int>& places) {
  const BitMatrix holders = context.incidence.transposed(*comm.split_by_node());
  context.incidence = scale_cells(comm, source, places, object_rows, scales.size(), holders.all_rows());
}

void ScaledTable::keep_attributes(const Comm& comm, std::span<const std::uint32_t> kept) {
  if (kept.size() == attributes.size()) return;
  const std::unique_ptr<Comm> node = comm.split_by_node();
  const BitMatrix holders = context.incidence.transposed(*node);
  context.incidence = BitMatrix::of_columns(*node, context.objects(), at_rows(holders.all_rows(), kept));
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

std::vector<std::uint32_t> ScaledTable::drop_rows(const Comm& comm, const std::vector<bool>& is_dropped) {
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
  context.incidence = context.incidence.select_rows(*comm.split_by_node(), kept);
  return kept;
}

void ScaledTable::add_rows(const Comm& comm, Table& source, const std::vector<int>& places,
                           std::optional<Column> target_column) {
  std::vector<std::uint32_t> used = first_places<std::uint32_t>(source.rows);
  if (target && target_column) {
    std::erase_if(used, [&](std::uint32_t row) { return is_missing(target_column->values[row]); });
    keep_rows(*target_column, used);
    for (const std::int32_t code : code_cells(*target, *target_column)) context.classes.push_back(code);
  }
  for (const std::uint32_t row : used) object_rows.push_back(rows + row);
  rows += source.rows;

  const BitMatrix earlier = context.incidence;
  const BitMatrix added = scale_cells(comm, source, places, used, 0, {});
  context.incidence = BitMatrix(*comm.split_by_node(), object_rows.size(), attributes.size(),
                                [&](std::size_t i, std::span<std::uint64_t> row) {
                                  const Bits had =
                                      i < earlier.rows() ? earlier.row(i) : added.row(i - earlier.rows());
                                  std::copy(had.begin(), had.end(), row.begin());
                                });
}

}  // namespace roughcut::formal
