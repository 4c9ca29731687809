#include "fuzzy/nearest_kernel.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fuzzy/nearest_kernel.cpp"
#include <hwy/foreach_target.h>

#include "fuzzy/block_similarity-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace roughcut::HWY_NAMESPACE {

using B = Blocks<double>;

struct SummedDistance {
  B::Stored so_far;
  B::Distance distance;
  double weight;
  HWY_INLINE B::Vector operator()(std::size_t row, std::size_t lane) const {
    return hn::MulAdd(B::all(weight), distance(row, lane), so_far(row, lane));
  }
};

void nearest_outside(std::span<const Operand<double>> attributes, const Operand<double>& components,
                     std::size_t local_rows, const double* strip, double* distance, double* place) {
  std::fill_n(distance, B::strip, std::numeric_limits<double>::infinity());
  alignas(64) std::array<double, tile_rows * B::strip> block;
  const B::Stored summed{block.data()};
  for (std::size_t first = 0; first < local_rows; first += tile_rows) {
    const std::size_t rows = std::min(tile_rows, local_rows - first);
    const auto between = [&](const Operand<double>& operand) {
      return B::Distance{strip + operand.query_plane * B::strip, operand.local_cells + first};
    };
    block.fill(0);
    for (const Operand<double>& attribute : attributes) {
      B::store(SummedDistance{summed, between(attribute), static_cast<double>(attribute.weight)}, rows,
               block.data());
    }
    const B::Distance apart = between(components);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t lane = 0; lane < B::strip; lane += B::lanes) {
        const auto nearer =
            hn::And(apart(row, lane) > B::all(0), summed(row, lane) < hn::LoadU(B::tag, distance + lane));
        if (hn::AllFalse(B::tag, nearer)) continue;
        hn::BlendedStore(summed(row, lane), nearer, B::tag, distance + lane);
        hn::BlendedStore(B::all(static_cast<double>(first + row)), nearer, B::tag, place + lane);
      }
    }
  }
}

}  // namespace roughcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut {

HWY_EXPORT(nearest_outside);

void find_nearest_outside(std::span<const Operand<double>> attributes, const Operand<double>& components,
                          std::size_t local_rows, const double* strip, double* distance, double* place) {
  HWY_DYNAMIC_DISPATCH(nearest_outside)(attributes, components, local_rows, strip, distance, place);
}

}  // namespace roughcut
#endif
