#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "loo/additive.hpp"

/// Screens sets of attributes for what they tell together of an additive model's residuals.
namespace roughcut {

/// Rows drawn with a chance in proportion to the size of their residual, so that its sign is all that a
/// screen needs. That also draws a rare class as often as a common one.
struct ResidualDraw {
  /// The stretch of `rows` for one part of the model. It starts at a multiple of 64.
  struct Stretch {
    std::size_t first;
    std::size_t count;
  };

  /// Places in the model's order. Those between stretches are fillers.
  std::vector<std::uint32_t> rows;
  /// A bit for each: whether its residual is positive.
  std::vector<std::uint64_t> signs;
  std::vector<Stretch> stretches;

  ResidualDraw(const AdditiveModel& model, std::uint64_t seed);

  /// An attribute's grid place for each of the rows.
  std::vector<std::uint8_t> places_of(const BinnedColumn& column) const;
};

/// The ways to halve a side's four quarters, each as a bit for every quarter: the upper half, the outer
/// quarters, and every other one.
inline constexpr std::array<unsigned, 3> halvings{0b1100, 0b1001, 0b1010};

/// A bit for each grid place: whether it is in that half.
std::vector<std::uint64_t> halves_of(std::span<const std::uint8_t> places, unsigned halving = halvings[0]);

/// A set of attributes, by their places in a screen's list, and how far it stands above chance.
struct Lead {
  double z = 0;
  std::vector<int> members = {};
};

/// Keeps the best few, in an order that does not depend on the one given.
void keep_best(std::vector<Lead>& leads);

/// A screen takes share `part` of `parts` of the sets whose last member is from `from` to before `end`, and
/// returns the best few.
struct ScreenShare {
  int part;
  int parts;
  int from;
  int end;
};

/// All pairs, by the χ² of the residuals' signs over grids of 16, 8 and 4 a side, less that of the margins.
std::vector<Lead> screen_on_grids(const ResidualDraw& draw,
                                  const std::vector<std::vector<std::uint8_t>>& places, ScreenShare share);

/// All sets of `size` attributes, by Σ sign × Π half, where each is ±1: a parity test. `halves` has one
/// attribute's bits after another's.
std::vector<Lead> screen_by_parity(const ResidualDraw& draw, std::span<const std::uint64_t> halves,
                                   std::size_t size, ScreenShare share);

/// The cells of a grid over these columns as the levels of one, with each side cut in `side`.
BinnedColumn cross(std::span<const BinnedColumn* const> columns, std::size_t side);

struct GridEvidence {
  double p_value = 1;
  double gain = 0;
  std::size_t side = 0;
};

/// The score test on all rows of the best grid over these columns. Every one of them must be needed: the
/// evidence is the least that one adds to the grid over the others.
GridEvidence test_on_grids(const AdditiveModel& model, std::span<const BinnedColumn* const> columns,
                           double independence);

}  // namespace roughcut
