// The arithmetic of one similarity block. Highway includes this once for each instruction set.
#if defined(ROUGHCUT_BLOCK_SIMILARITY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ROUGHCUT_BLOCK_SIMILARITY_INL
#undef ROUGHCUT_BLOCK_SIMILARITY_INL
#else
#define ROUGHCUT_BLOCK_SIMILARITY_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>
#include <bit>
#include <utility>

#include "fuzzy/block_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace roughcut::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A *source* gives, for `(row, lane)`, the similarities of one local row to a vector of query rows.
/// Sources nest, and the loops at the end consume them, so that no step needs to go through memory.
template <class Real>
struct Blocks {
  using Tag = hn::ScalableTag<Real>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag tag{};
  static constexpr std::size_t lanes = hn::MaxLanes(tag);
  static constexpr std::size_t strip = strip_rows<Real>;
  /// Vectors in flight: enough to hide an addition's latency, few enough for 16 registers.
  static constexpr std::size_t unroll = std::min<std::size_t>(4, strip / lanes);

  static HWY_INLINE Vector all(double value) { return hn::Set(tag, static_cast<Real>(value)); }

  /// `fill` would go through memory, and keep the vectors out of the registers.
  template <std::size_t... places>
  static HWY_INLINE auto repeated(Vector value, std::index_sequence<places...> /*places*/) {
    return std::array{(static_cast<void>(places), value)...};
  }
  template <std::size_t count = unroll>
  static HWY_INLINE std::array<Vector, count> several(double value) {
    return repeated(all(value), std::make_index_sequence<count>());
  }

  struct Stored {
    const Real* block;
    HWY_INLINE Vector operator()(std::size_t row, std::size_t lane) const {
      return hn::Load(tag, block + row * strip + lane);
    }
  };

  /// The rows that a local row stands for.
  struct Count {
    const Real* counts;
    HWY_INLINE Vector operator()(std::size_t row, std::size_t /*lane*/) const {
      return hn::Set(tag, counts[row]);
    }
  };

  struct Distance {
    const Real* queries;
    const Real* local_cells;
    HWY_INLINE Vector operator()(std::size_t row, std::size_t lane) const {
      return hn::Abs(hn::LoadU(tag, queries + lane) - hn::Set(tag, local_cells[row]));
    }
  };

  template <Shape shape>
  struct Similarity {
    Distance distance;
    Real floor;
    HWY_INLINE Vector operator()(std::size_t row, std::size_t lane) const {
      Vector t = distance(row, lane);
      if constexpr (shape != Shape::triangle)
        t = hn::IfThenElseZero(t == t, t);  // NOLINT(misc-redundant-expression)
      return hn::Max(hn::Set(tag, floor), kernel(t));
    }
    static HWY_INLINE Vector kernel(Vector t) {
      if constexpr (shape == Shape::gaussian) return hn::Exp(tag, hn::Max(all(-0.5) * t * t, all(-80)));
      if constexpr (shape == Shape::reciprocal) return all(1) / hn::Max(all(1), t);
      if constexpr (shape == Shape::ball) return hn::IfThenElseZero(t <= all(ball_radius), all(1));
      return all(1) - t;
    }
  };

  /// The distance, up to `most`. That is 1 minus a triangle's similarity, in one operation less.
  struct Shortfall {
    Distance distance;
    Real most;
    HWY_INLINE Vector operator()(std::size_t row, std::size_t lane) const {
      return hn::Min(hn::Set(tag, most), distance(row, lane));
    }
  };

  template <class Source>
  struct Power {
    Source source;
    int exponent;
    HWY_INLINE Vector operator()(std::size_t row, std::size_t lane) const {
      Vector square = source(row, lane);
      Vector power = all(1);
      for (int left = exponent; left > 0; left /= 2, square = square * square) {
        if (left % 2 == 1) power = power * square;
      }
      return power;
    }
  };

  template <class Source>
  struct Minimum {
    Stored base;
    Source source;
    HWY_INLINE Vector operator()(std::size_t row, std::size_t lane) const {
      return hn::Min(base(row, lane), source(row, lane));
    }
  };

  /// The base times the source, squared this many times.
  template <class Source, int squarings = 0>
  struct Product {
    Stored base;
    Source source;
    HWY_INLINE Vector factor(std::size_t row, std::size_t lane) const {
      Vector power = source(row, lane);
      for (int i = 0; i < squarings; ++i) power = power * power;
      return power;
    }
    HWY_INLINE Vector operator()(std::size_t row, std::size_t lane) const {
      return base(row, lane) * factor(row, lane);
    }
  };

  struct Complement {
    Stored similarity;
    HWY_INLINE Vector operator()(std::size_t row, std::size_t lane) const {
      return all(1) - similarity(row, lane);
    }
  };

  /// Its source gives shortfalls.
  template <class Source>
  struct Lukasiewicz {
    Stored base;
    Source source;
    Real weight;
    HWY_INLINE Vector excess(std::size_t row, std::size_t lane) const {
      return hn::NegMulAdd(hn::Set(tag, weight), source(row, lane), base(row, lane));
    }
    HWY_INLINE Vector operator()(std::size_t row, std::size_t lane) const {
      return hn::Max(all(0), excess(row, lane));
    }
  };

  template <class Source>
  static HWY_INLINE Vector raise(Vector most, const Source& source, std::size_t row, std::size_t lane) {
    return hn::Max(most, source(row, lane));
  }
  /// A maximum starts at 0 anyway.
  template <class Source>
  static HWY_INLINE Vector raise(Vector most, const Lukasiewicz<Source>& source, std::size_t row,
                                 std::size_t lane) {
    return hn::Max(most, source.excess(row, lane));
  }

  template <class Source>
  static HWY_INLINE Vector add_to(Vector sum, const Source& source, std::size_t row, std::size_t lane) {
    return sum + source(row, lane);
  }
  template <class Source, int squarings>
  static HWY_INLINE Vector add_to(Vector sum, const Product<Source, squarings>& product, std::size_t row,
                                  std::size_t lane) {
    return hn::MulAdd(product.base(row, lane), product.factor(row, lane), sum);
  }

  template <class Source>
  static HWY_NOINLINE void store(const Source& given, std::size_t rows, Real* block) {
    // A copy, which the stores cannot alias.
    const Source source = given;
    for (std::size_t row = 0; row < rows; ++row) {
      // All loads come before the stores, which for all the compiler knows could change them.
      for (std::size_t lane = 0; lane < strip; lane += unroll * lanes) {
        std::array<Vector, unroll> values;
        for (std::size_t v = 0; v < unroll; ++v) values[v] = source(row, lane + v * lanes);
        for (std::size_t v = 0; v < unroll; ++v)
          hn::Store(values[v], tag, block + row * strip + lane + v * lanes);
      }
    }
  }

  /// One of several triangles that are folded together.
  struct Link {
    Shortfall shortfall;
    /// Łukasiewicz's t-norm takes the weight. A product is built from its weights' binary digits, the highest
    /// first, so its members share their squarings; this many come after the link.
    Real weight;
    int squarings;
  };

  /// Folds all the triangles into `from`, or into 1 if that is null, with one trip through memory. With s(a)
  /// the shortfall and w(a) the weight:
  ///
  ///     product: from × Π (1 − s(a))^w(a)     min: min(from, 1 − max s(a))     Łukasiewicz: max(0, from − Σ
  ///     w(a) s(a))
  template <TNorm tnorm>
  static HWY_NOINLINE void store_chain(const Real* from, std::span<const Link> chain, std::size_t rows,
                                       Real* block) {
    // Each link waits for the one before, so two rows go at once.
    for (std::size_t first = 0; first < rows; first += 2) {
      const std::array<std::size_t, 2> pair{first, std::min(first + 1, rows - 1)};
      for (std::size_t lane = 0; lane < strip; lane += unroll * lanes) {
        const auto row_of = [&](std::size_t v) { return pair[v % 2]; };
        const auto lane_of = [&](std::size_t v) { return lane + v / 2 * lanes; };
        // A product itself, and for the other t-norms its shortfall.
        auto values = several<2 * unroll>(tnorm == TNorm::product ? 1 : 0);
        for (const Link& link : chain) {
          for (std::size_t v = 0; v < values.size(); ++v) {
            const Vector lack = link.shortfall(row_of(v), lane_of(v));
            values[v] = tnorm == TNorm::product ? hn::NegMulAdd(values[v], lack, values[v])
                        : tnorm == TNorm::min   ? hn::Max(values[v], lack)
                                                : hn::MulAdd(hn::Set(tag, link.weight), lack, values[v]);
          }
          for (int i = 0; tnorm == TNorm::product && i < link.squarings; ++i) {
            for (Vector& value : values) value = value * value;
          }
        }
        for (std::size_t v = 0; v < values.size(); ++v) {
          const Vector before = from == nullptr ? all(1) : Stored{from}(row_of(v), lane_of(v));
          values[v] = tnorm == TNorm::product ? before * values[v]
                      : tnorm == TNorm::min   ? hn::Min(before, all(1) - values[v])
                                              : hn::Max(all(0), before - values[v]);
        }
        for (std::size_t v = 0; v < values.size(); ++v)
          hn::Store(values[v], tag, block + row_of(v) * strip + lane_of(v));
      }
    }
  }

  /// Each lane's sum or maximum over these rows.
  template <bool maximum, class Source>
  static HWY_NOINLINE void reduce(const Source& source, std::size_t first, std::size_t end,
                                  Real* HWY_RESTRICT outcome) {
    // Short partial sums keep float32's rounding near 1e-7 even when one value is added again and again.
    constexpr std::size_t run = 16;
    for (std::size_t lane = 0; lane < strip; lane += unroll * lanes) {
      auto totals = several(0);
      for (std::size_t start = first; start < end; start += run) {
        auto parts = several(0);
        const auto take = [&](std::size_t row) HWY_ATTR {
          for (std::size_t v = 0; v < unroll; ++v) {
            parts[v] = maximum ? raise(parts[v], source, row, lane + v * lanes)
                               : add_to(parts[v], source, row, lane + v * lanes);
          }
        };
        if (start + run <= end) {
#pragma GCC unroll 16
          for (std::size_t row = 0; row < run; ++row) take(start + row);
        } else {
          for (std::size_t row = start; row < end; ++row) take(row);
        }
        for (std::size_t v = 0; v < unroll; ++v)
          totals[v] = maximum ? hn::Max(totals[v], parts[v]) : totals[v] + parts[v];
      }
      for (std::size_t v = 0; v < unroll; ++v) hn::Store(totals[v], tag, outcome + lane + v * lanes);
    }
  }

  /// A product's sum over rows that all have the `usual` factor, but for the listed ones. `base_sums` covers
  /// them all.
  ///
  ///     Σ_j base(j) f(j) = Σ_listed base(j) f(j) + f(usual) × (Σ_j base(j) − Σ_listed base(j))
  template <class Source, int squarings>
  static HWY_INLINE void sum_by_exceptions(Product<Source, squarings> product,
                                           const Exceptions<Real>& exceptions, std::size_t tile,
                                           const Real* base_sums, Real* HWY_RESTRICT outcome) {
    const std::size_t first = exceptions.starts[tile];
    const auto rows = std::span(exceptions.rows).subspan(first, exceptions.starts[tile + 1] - first);
    auto usual = product;
    usual.source.distance.local_cells = &exceptions.usual;
    product.source.distance.local_cells = exceptions.values.data() + first;
    for (std::size_t lane = 0; lane < strip; lane += unroll * lanes) {
      auto sums = several(0);
      auto listed = several(0);
      for (std::size_t k = 0; k < rows.size(); ++k) {
        for (std::size_t v = 0; v < unroll; ++v) {
          const Vector base = product.base(rows[k], lane + v * lanes);
          sums[v] = hn::MulAdd(base, product.factor(k, lane + v * lanes), sums[v]);
          listed[v] = listed[v] + base;
        }
      }
      for (std::size_t v = 0; v < unroll; ++v) {
        const Vector rest = hn::Max(all(0), hn::Load(tag, base_sums + lane + v * lanes) - listed[v]);
        hn::Store(hn::MulAdd(rest, usual.factor(0, lane + v * lanes), sums[v]), tag,
                  outcome + lane + v * lanes);
      }
    }
  }

  static bool is_zero(const Real* block, std::size_t rows) {
    for (std::size_t cell = 0; cell < rows * strip; cell += lanes) {
      if (!hn::AllTrue(tag, hn::Load(tag, block + cell) == all(0))) return false;
    }
    return true;
  }

  /// The similarities of a closed attribute, from the labels of `closure_labels`. The level at which two
  /// places part differs from lane to lane, and gathers are no faster than this loop.
  static void store_closed(const Real* queries, const Real* local_cells, std::size_t plane_length,
                           std::size_t planes, std::size_t rows, Real* HWY_RESTRICT block) {
    std::array<std::uint32_t, strip> places;
    for (std::size_t lane = 0; lane < strip; ++lane) places[lane] = static_cast<std::uint32_t>(queries[lane]);
    std::array<Real, 33> labels;
    for (std::size_t row = 0; row < rows; ++row) {
      const auto place = static_cast<std::uint32_t>(local_cells[row]);
      for (std::size_t plane = 1; plane < planes; ++plane)
        labels[plane] = local_cells[plane * plane_length + row];
      for (std::size_t lane = 0; lane < strip; ++lane) {
        const auto level = static_cast<std::size_t>(std::bit_width(2 * (place ^ places[lane]) + 1));
        block[row * strip + lane] = std::min(labels[level], queries[level * strip + lane]);
      }
    }
  }
};

}  // namespace roughcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
