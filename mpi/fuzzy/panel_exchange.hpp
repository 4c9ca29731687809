#pragma once

#include <mpi.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include "fuzzy/encoding.hpp"
#include "fuzzy/row_layout.hpp"
#include "world.hpp"

namespace roughcut {

/// This rank's rows of one attribute, or of the classes or the like.
template <class Real>
struct Resident {
  Shape shape = Shape::triangle;
  std::size_t planes = 1;
  std::vector<Real> cells = {};
  std::optional<Exceptions<Real>> exceptions = {};
};

/// Collective. Deals out an attribute that `owner` has whole; the other ranks' `whole` is not read.
template <class Real>
Resident<Real> deal_rows(const World& world, const RowLayout& layout, const Encoding& whole, int owner) {
  struct Form {
    Shape shape;
    std::size_t planes;
    std::optional<double> usual;
  };
  const Form form = world.broadcast_value(
      Form{whole.shape, whole.cells.size() / layout.travel_order().size(), whole.usual}, owner);
  if (form.planes == 0) return {};
  Resident<Real> resident{form.shape, form.planes};
  if (world.rank() == owner) {
    std::vector<std::vector<Real>> shares = layout.deal<Real>(whole.cells);
    for (int other = 0; other < world.size(); ++other) {
      if (other != owner) world.send(shares[other], other);
    }
    resident.cells = std::move(shares[owner]);
  } else {
    resident.cells = world.receive<Real>(owner);
  }
  if (form.usual) resident.exceptions.emplace(static_cast<Real>(*form.usual), resident.cells);
  return resident;
}

/// The planes that a panel must carry for some piece of work.
template <class Real>
class Cargo {
 public:
  /// Adds the planes unless they are on board, and says where the kernel finds them.
  Operand<Real> operand(const Resident<Real>& resident, int weight = 1) {
    const auto [entry, is_new] = first_plane_.emplace(&resident, planes_.size());
    for (std::size_t plane = 0; is_new && plane < resident.planes; ++plane) {
      planes_.push_back(resident.cells.data() + plane * (resident.cells.size() / resident.planes));
    }
    return {resident.shape,        weight,
            resident.planes,       entry->second,
            resident.cells.data(), resident.exceptions ? &*resident.exceptions : nullptr};
  }
  const std::vector<const Real*>& planes() const { return planes_; }

 private:
  std::unordered_map<const Resident<Real>*, std::size_t> first_plane_;
  std::vector<const Real*> planes_;
};

/// A non-blocking collective call in flight.
class Transfer {
 public:
  MPI_Request* start() { return &request_; }
  void wait() {
    if (request_ != MPI_REQUEST_NULL) MPI_Wait(&request_, MPI_STATUS_IGNORE);
  }
  /// MPI moves data only while it is being called.
  void nudge() {
    int done = 0;
    if (request_ != MPI_REQUEST_NULL) MPI_Test(&request_, &done, MPI_STATUS_IGNORE);
  }

 private:
  MPI_Request request_ = MPI_REQUEST_NULL;
};

/// Query rows on their way to every rank, as strips of planes of lanes.
template <class Real>
class TravellingPanel {
 public:
  Transfer transfer;

  /// Collective. Each rank fills in the rows that it holds, and the pieces are merged. Costs O(rows ×
  /// planes).
  void send_off(const World& world, const RowLayout& layout, const Cargo<Real>& cargo,
                std::vector<std::uint32_t> rows) {
    constexpr std::size_t lanes = strip_rows<Real>;
    rows_ = std::move(rows);
    strip_size_ = cargo.planes().size() * lanes;
    cells_.assign(strips() * strip_size_, 0);
    std::vector<std::pair<std::size_t, std::size_t>> moves;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (layout.rank_of(rows_[i]) == world.rank()) {
        moves.emplace_back(layout.local_place(rows_[i]), i / lanes * strip_size_ + i % lanes);
      }
    }
    for (std::size_t plane = 0; plane < cargo.planes().size(); ++plane) {
      for (const auto& [from, to] : moves) cells_[to + plane * lanes] = cargo.planes()[plane][from];
    }
    if (world.size() == 1) return;
    MPI_Iallreduce(MPI_IN_PLACE, cells_.data(), static_cast<int>(cells_.size() * sizeof(Real) / 8),
                   MPI_UINT64_T, MPI_BOR, MPI_COMM_WORLD, transfer.start());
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
