#include "fuzzy/local_cells.hpp"

#include <utility>

namespace roughcut {
namespace {

/// What all ranks know of a dealt attribute.
struct Form {
  std::size_t place;
  Shape shape;
  std::size_t planes;
  std::optional<double> usual;
};

/// Collective. Lists the exceptions of the attributes that have a usual value. Each team does its own.
template <class Real>
void find_exceptions(const Grid& grid, const std::vector<std::vector<Form>>& forms_by_team,
                     std::size_t local_rows, std::span<LocalCells<Real>> dealt) {
  std::vector<std::uint8_t> rows;
  std::vector<Real> values;
  std::vector<std::size_t> starts{0};
  for (const Form& form : forms_by_team[grid.peers().rank()]) {
    const std::span<const Real> cells = dealt[form.place].cells;
    for (std::size_t row = 0; form.usual && row < local_rows; ++row) {
      if (cells[row] != static_cast<Real>(*form.usual)) {
        rows.push_back(row % tile_rows);
        values.push_back(cells[row]);
      }
      if ((row + 1) % tile_rows == 0 || row + 1 == local_rows) starts.push_back(rows.size());
    }
  }
  const auto rows_by_team = grid.replicas().all_gather(std::move(rows));
  const auto values_by_team = grid.replicas().all_gather(std::move(values));
  const auto starts_by_team = grid.replicas().all_gather(std::move(starts));
  const std::size_t tiles = divide_up(local_rows, tile_rows);
  for (std::size_t team = 0; team < forms_by_team.size(); ++team) {
    std::size_t first = 0;
    for (const Form& form : forms_by_team[team]) {
      if (!form.usual) continue;
      dealt[form.place].exceptions = {static_cast<Real>(*form.usual), rows_by_team[team],
                                      values_by_team[team], starts_by_team[team].part(first, tiles + 1)};
      first += tiles;
    }
  }
}

}  // namespace

template <class Real>
void deal_rows(const Grid& grid, const TileLayout& layout, std::span<Encoding> own,
               std::span<LocalCells<Real>> dealt) {
  const std::size_t rows = layout.query_order().size();
  std::vector<Form> forms;
  std::size_t planes = 0;
  for (std::size_t place = 0; place < own.size(); ++place) {
    const Encoding& whole = own[place];
    if (!whole.cells.empty()) forms.push_back({place, whole.shape, whole.cells.size() / rows, whole.usual});
    planes += whole.cells.size() / rows;
  }
  std::vector<std::vector<Real>> parcels(grid.team().size());
  for (int rank = 0; rank < grid.team().size(); ++rank)
    parcels[rank].reserve(planes * layout.local_rows(rank).size());
  for (const Form& form : forms) {
    const Encoding whole = std::exchange(own[form.place], {});
    for (std::size_t plane = 0; plane < whole.cells.size(); plane += rows)
      layout.tiles().deal(parcels, [&](Row row) { return static_cast<Real>(whole.cells[plane + row]); });
  }

  const std::vector<std::vector<Form>> forms_by_owner = grid.all().all_gather(std::move(forms));
  const std::vector<Shared<Real>> cells_by_team =
      grid.replicas().all_gather(joined(grid.team().exchange(std::move(parcels))));
  const std::size_t local_rows = layout.local_rows(grid.team().rank()).size();
  std::vector<std::vector<Form>> forms_by_team(cells_by_team.size());
  std::vector<std::size_t> taken(cells_by_team.size());
  bool has_exceptions = false;
  for (int owner = 0; owner < grid.all().size(); ++owner) {
    const int team = owner / grid.team().size();
    for (const Form& form : forms_by_owner[owner]) {
      dealt[form.place] = {form.shape, form.planes,
                           cells_by_team[team].part(taken[team], form.planes * local_rows)};
      taken[team] += form.planes * local_rows;
      forms_by_team[team].push_back(form);
      has_exceptions = has_exceptions || form.usual;
    }
  }
  if (has_exceptions) find_exceptions(grid, forms_by_team, local_rows, dealt);
}

template void deal_rows(const Grid&, const TileLayout&, std::span<Encoding>, std::span<LocalCells<float>>);
template void deal_rows(const Grid&, const TileLayout&, std::span<Encoding>, std::span<LocalCells<double>>);

}  // namespace roughcut
