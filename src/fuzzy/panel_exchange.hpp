#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fuzzy/encoding.hpp"
#include "fuzzy/tile_layout.hpp"
#include "parallel/grid.hpp"

namespace roughcut {

/// This rank's rows of one attribute, or of the classes or the like.
template <class Real>
struct LocalCells {
  Shape shape = Shape::triangle;
  std::size_t planes = 1;
  std::vector<Real> cells = {};
  std::optional<Exceptions<Real>> exceptions = {};
};

/// Collective. Gives each team a copy of some attributes, of which each rank has its `own` whole and the
/// others empty. The owner deals an attribute to its own team, whose ranks pass it on to their peers.
template <class Real>
void deal_rows(const Grid& grid, const TileLayout& layout, std::span<Encoding> own,
               std::span<LocalCells<Real>> dealt) {
  struct Form {
    std::size_t place;
    Shape shape;
    std::size_t planes;
    std::optional<double> usual;
  };
  const std::size_t rows = layout.query_order().size();
  std::vector<Form> forms;
  std::vector<std::vector<Real>> parcels(grid.team().size());
  for (std::size_t place = 0; place < own.size(); ++place) {
    const Encoding whole = std::exchange(own[place], {});
    if (whole.cells.empty()) continue;
    forms.push_back({place, whole.shape, whole.cells.size() / rows, whole.usual});
    for (std::size_t plane = 0; plane < whole.cells.size(); plane += rows)
      layout.tiles().deal(parcels, [&](Row row) { return static_cast<Real>(whole.cells[plane + row]); });
  }
  parcels = grid.team().exchange(std::move(parcels));
  parcels = grid.peers().all_gather(parcels.size() == 1 ? std::move(parcels[0]) : joined(parcels));
  const std::vector<std::vector<Form>> forms_by_owner = grid.all().all_gather(std::move(forms));

  const std::size_t local_rows = layout.local_rows(grid.team().rank()).size();
  const Real* next = nullptr;
  for (int owner = 0; owner < grid.all().size(); ++owner) {
    if (owner % grid.team().size() == 0) next = parcels[owner / grid.team().size()].data();
    for (const Form& form : forms_by_owner[owner]) {
      LocalCells<Real>& local = dealt[form.place];
      local = {form.shape, form.planes, {next, next + form.planes * local_rows}};
      next += local.cells.size();
      if (form.usual) local.exceptions.emplace(static_cast<Real>(*form.usual), local.cells);
    }
  }
}

/// The columns whose cells a panel of query rows needs for some request. Each has one or more planes.
template <class Real>
class PanelColumns {
 public:
  /// Adds the planes unless they are listed already, and says where the kernel finds them.
  Operand<Real> operand(const LocalCells<Real>& local, int weight = 1) {
    const auto [entry, is_new] = first_plane_.emplace(&local, planes_.size());
    for (std::size_t plane = 0; is_new && plane < local.planes; ++plane) {
      planes_.push_back(local.cells.data() + plane * (local.cells.size() / local.planes));
    }
    return {local.shape,        weight,
            local.planes,       entry->second,
            local.cells.data(), local.exceptions ? &*local.exceptions : nullptr};
  }
  const std::vector<const Real*>& planes() const { return planes_; }

 private:
  std::unordered_map<const LocalCells<Real>*, std::size_t> first_plane_;
  std::vector<const Real*> planes_;
};

/// Query rows on their way to every rank of a team, as strips of planes of lanes.
template <class Real>
class QueryPanel {
 public:
  std::unique_ptr<Transfer> transfer;

  /// Collective in the team. Each rank fills in the rows that it holds and leaves the others 0, so an OR
  /// merges them. Costs O(rows × planes).
  void start_sharing(const Comm& comm, const TileLayout& layout, const PanelColumns<Real>& columns,
                     std::vector<std::uint32_t> rows) {
    constexpr std::size_t lanes = strip_rows<Real>;
    rows_ = std::move(rows);
    strip_size_ = columns.planes().size() * lanes;
    cells_.assign(strips() * strip_size_, 0);
    std::vector<std::pair<std::size_t, std::size_t>> moves;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (layout.rank_of(rows_[i]) == comm.rank()) {
        moves.emplace_back(layout.local_place(rows_[i]), i / lanes * strip_size_ + i % lanes);
      }
    }
    for (std::size_t plane = 0; plane < columns.planes().size(); ++plane) {
      for (const auto& [from, to] : moves) cells_[to + plane * lanes] = columns.planes()[plane][from];
    }
    const std::span words(reinterpret_cast<std::int64_t*>(cells_.data()), cells_.size() * sizeof(Real) / 8);
    transfer = comm.start_fold(words, Comm::Fold::bit_or, std::nullopt);
  }

  const std::vector<std::uint32_t>& rows() const { return rows_; }
  std::size_t strips() const { return (rows_.size() + strip_rows<Real> - 1) / strip_rows<Real>; }
  const Real* strip(std::size_t index) const { return cells_.data() + index * strip_size_; }

 private:
  std::vector<std::uint32_t> rows_;
  std::size_t strip_size_ = 0;
  std::vector<Real> cells_;
};

}  // namespace roughcut
