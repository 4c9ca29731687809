#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "parallel/comm.hpp"

/// Who holds what. A Table has each column whole on one *owner*; `from_owners` makes replicas of what the
/// owners find. Most engines want blocks of rows instead, which a Layout describes and `redistribute` brings
/// about.
namespace roughcut {

using Row = std::uint32_t;

constexpr std::size_t divide_up(std::size_t count, std::size_t by) {
  return (count + by - 1) / by;
}

/// One of `ranks` nearly equal runs of a table's rows.
struct RowRun {
  RowRun(std::size_t rows, int rank, int ranks)
      : whole(rows), first(rows * rank / ranks), size(rows * (rank + 1) / ranks - first) {}

  std::size_t whole;
  std::size_t first;
  std::size_t size;
};

/// For each rank, the rows that it is to hold, in order. Rows are numbered as on the rank that has them now.
struct Layout {
  std::vector<std::vector<Row>> rows_of;

  /// Each row goes to `rank_of(row)`.
  template <class RankOf>
  Layout(std::size_t rows, int ranks, const RankOf& rank_of) : rows_of(ranks) {
    for (Row row = 0; row < rows; ++row) rows_of[rank_of(row)].push_back(row);
  }
  /// Each rank gets its RowRun.
  static Layout in_runs(std::size_t rows, int ranks) {
    return {rows, ranks, [&](Row row) { return rank_of_run(row, rows, ranks); }};
  }
  static Layout on_coordinator(std::size_t rows, int ranks) {
    return {rows, ranks, [](Row) { return 0; }};
  }
  static int rank_of_run(std::size_t row, std::size_t rows, int ranks) {
    return static_cast<int>(((row + 1) * ranks - 1) / rows);
  }

  /// Appends `cell_of(row)` to each rank's parcel, for each of its rows.
  template <class T, class CellOf>
  void deal(std::vector<std::vector<T>>& parcels, const CellOf& cell_of) const {
    for (std::size_t rank = 0; rank < rows_of.size(); ++rank) {
      const std::size_t start = parcels[rank].size();
      parcels[rank].resize(start + rows_of[rank].size());
      std::transform(rows_of[rank].begin(), rows_of[rank].end(), parcels[rank].begin() + start, cell_of);
    }
  }
};

/// Collective. Moves pieces of so many columns between the ranks, in one exchange for each `batch` of
/// columns.
///
/// `give(column, parcels)` appends this rank's cells of a column to `parcels[r]` for each rank r that is to
/// have them, and returns false if it has none. `take(column, cells)` gets all that came here, in order of
/// the ranks that gave them.
template <class T, class Give, class Take>
void redistribute(const Comm& comm, std::size_t columns, std::size_t batch, const Give& give,
                  const Take& take) {
  // Where a column's piece ends in its parcel.
  struct Piece {
    std::size_t column;
    std::size_t end;
  };
  for (std::size_t first = 0; first < columns; first += batch) {
    const std::size_t count = std::min(batch, columns - first);
    std::vector<std::vector<T>> parcels(comm.size());
    std::vector<std::vector<Piece>> pieces(comm.size());
    for (std::size_t i = 0; i < count; ++i) {
      if (!give(first + i, parcels)) continue;
      for (int rank = 0; count > 1 && rank < comm.size(); ++rank) {
        if (parcels[rank].size() > (pieces[rank].empty() ? 0 : pieces[rank].back().end))
          pieces[rank].push_back({i, parcels[rank].size()});
      }
    }
    parcels = comm.exchange(std::move(parcels));
    if (count == 1) {
      take(first, joined(std::move(parcels)));
      continue;
    }
    pieces = comm.exchange(std::move(pieces));
    std::vector<std::vector<T>> cells(count);
    for (int rank = 0; rank < comm.size(); ++rank) {
      const std::vector<T> parcel = std::move(parcels[rank]);
      std::size_t start = 0;
      for (const auto [i, end] : pieces[rank])
        cells[i].insert(cells[i].end(), parcel.begin() + std::exchange(start, end), parcel.begin() + end);
    }
    for (std::size_t i = 0; i < count; ++i) take(first + i, std::move(cells[i]));
  }
}

/// Collective. The same for one value a row.
template <class T>
std::vector<T> redistribute(const Comm& comm, const Layout& layout, const std::vector<T>& values) {
  std::vector<std::vector<T>> parcels(comm.size());
  layout.deal(parcels, [&](Row row) { return values[row]; });
  return joined(comm.exchange(std::move(parcels)));
}

}  // namespace roughcut
