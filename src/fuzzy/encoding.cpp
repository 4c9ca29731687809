#include "fuzzy/encoding.hpp"

#include "fuzzy/hierarchy.hpp"
#include "fuzzy/line.hpp"

namespace roughcut {

Encoding encode(Column column, const Relation& relation) {
  const Line line = make_line(std::move(column), relation);
  const bool gappy = line.ranking.order.size() < line.rows;
  const Shape triangle = gappy ? Shape::gappy_triangle : Shape::triangle;
  if (relation.closure == Closure::subset) return {triangle, line.positions(relation.reach())};
  // Every kernel gives categories 1 or the floor, closed or not, and the triangle is the fastest.
  if (line.is_discrete()) return {triangle, line.positions(2)};
  if (relation.closure == Closure::attribute)
    return {Shape::closed, closure_labels(close_line(line, relation))};
  Encoding encoding{triangle, line.positions(relation.reach())};
  if (relation.kernel == Kernel::gaussian) encoding.shape = Shape::gaussian;
  if (relation.kernel == Kernel::reciprocal) encoding.shape = Shape::reciprocal;
  if (relation.kernel == Kernel::ball) encoding.shape = Shape::ball;
  return encoding;
}

bool fits_float(const Scoring& scoring) {
  // Few rows take no time, and do not average their rounding errors out. Many outrun float32's whole numbers.
  if (scoring.rows() < 512 || scoring.rows() > (1U << 24)) return false;
  // Without a floor, loo-entropy divides the rounding in similarities near 0 by its small prior.
  const Relation& relation = scoring.relation;
  const bool nears_zero = relation.floor < 0.1 || relation.tnorm == TNorm::lukasiewicz;
  return scoring.measure != Measure::loo_entropy || !nears_zero;
}

bool fits_float(const Encoding& encoding) {
  // The ball has an edge, on which any rounding can flip a pair.
  if (encoding.shape == Shape::ball) return false;
  double error = 0;
  for (const double cell : encoding.cells) {
    if (!is_missing(cell)) error += std::abs(cell) > 0x1p120 ? 1 : std::abs(cell - static_cast<float>(cell));
  }
  return error <= 6e-8 * static_cast<double>(encoding.cells.size());
}

}  // namespace roughcut
