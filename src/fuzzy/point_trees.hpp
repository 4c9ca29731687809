#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>

#include "fuzzy/block_kernel.hpp"
#include "fuzzy/grouping.hpp"

namespace roughcut {

/// A k-d tree over each class's points. A leaf is at most a strip, and serves as one. The first dimension is
/// the cell.
template <class Real>
class PointTrees {
 public:
  struct Point {
    /// One of its rows.
    std::uint32_t row;
    std::uint32_t count;
    std::uint32_t cell;
    std::uint32_t key;
  };
  struct Range {
    Real low;
    Real high;
  };
  /// Its first child, if it is no leaf, comes right after it.
  struct Node {
    std::uint32_t first;
    std::uint32_t end;
    std::uint32_t second_child = 0;
  };

  std::size_t dimensions;
  std::vector<Point> points;
  std::vector<Real> counts;
  std::vector<Node> nodes;
  std::vector<std::uint32_t> roots;
  std::vector<std::uint32_t> leaves;

  /// The grouping's keys are the classes, and it is sorted by them.
  PointTrees(const Grouping& grouping, std::span<const WeightedAxis> axes)
      : dimensions(axes.size() + 1), axes_(axes) {
    points.reserve(grouping.size());
    for (std::size_t i = 0; i < grouping.size(); ++i) {
      const GroupedRow& one = grouping[i];
      if (i == 0 || one.point != grouping[i - 1].point || one.key != grouping[i - 1].key)
        points.push_back({one.row, 0, one.cell, one.key});
      ++points.back().count;
    }
    planes_.resize((dimensions + 1) * points.size());
    Real* labels = planes_.data() + dimensions * points.size();
    for (std::uint32_t first = 0, end = 0; first < points.size(); first = end) {
      for (; end < points.size() && points[end].key == points[first].key; ++end)
        labels[end] = static_cast<Real>(points[end].key);
      roots.push_back(grow(first, end));
    }
    lay_out_planes();
    measure_boxes();
  }

  /// Each dimension's positions, and then the classes.
  const Real* plane(std::size_t d) const { return planes_.data() + d * points.size(); }
  const Range* box(std::size_t node) const { return &boxes_[node * dimensions]; }

 private:
  static constexpr std::uint32_t leaf = strip_rows<Real>;

  std::uint32_t grow(std::uint32_t first, std::uint32_t end) {
    const auto node = static_cast<std::uint32_t>(nodes.size());
    nodes.push_back({first, end});
    if (end - first <= leaf) {
      leaves.push_back(node);
      return node;
    }
    const std::uint32_t middle = split(first, end);
    grow(first, middle);
    const std::uint32_t second = grow(middle, end);
    nodes[node].second_child = second;
    return node;
  }

  std::uint32_t split(std::uint32_t first, std::uint32_t end) {
    const std::uint32_t middle = first + (end - first + leaf - 1) / leaf / 2 * leaf;
    const auto at = [&](std::uint32_t place) { return points.begin() + place; };
    if (points[first].cell != points[end - 1].cell) {
      const auto [from, to] = std::equal_range(
          at(first), at(end), points[middle], [](const Point& a, const Point& b) { return a.cell < b.cell; });
      // A small cell may be cut, which keeps the leaves full.
      if (to - from <= leaf) return middle;
      return (from == at(first) ? to : from) - points.begin();
    }
    // Along one axis they are in order already.
    if (axes_.size() < 2) return middle;
    const Axis& axis = widest_axis(first, end);
    for (std::uint32_t i = first; i < end; ++i) points[i].key = axis.codes[points[i].row];
    std::nth_element(at(first), at(middle), at(end),
                     [](const Point& a, const Point& b) { return a.key < b.key; });
    return middle;
  }

  /// By the distances of a few pairs, since a skewed attribute's extremes say little of where the points are.
  const Axis& widest_axis(std::uint32_t first, std::uint32_t end) const {
    const std::uint32_t half = (end - first) / 2;
    const Axis* widest = nullptr;
    double most = -1;
    for (const WeightedAxis& one : axes_) {
      double spread = 0;
      for (std::uint32_t i = first; i < first + half; i += half / 8)
        spread += std::min(1.0, std::abs(one.axis->at(points[i].row) - one.axis->at(points[i + half].row)));
      if (spread > most) {
        most = spread;
        widest = one.axis;
      }
    }
    return *widest;
  }

  void lay_out_planes() {
    Real* cell = planes_.data();
    for (const Point& point : points) *cell++ = static_cast<Real>(point.cell);
    for (const WeightedAxis& one : axes_) {
      for (const Point& point : points) *cell++ = static_cast<Real>(one.axis->at(point.row));
    }
    counts.reserve(points.size());
    for (const Point& point : points) counts.push_back(static_cast<Real>(point.count));
  }

  void measure_boxes() {
    boxes_.resize(nodes.size() * dimensions);
    for (std::size_t node = nodes.size(); node-- > 0;) {
      const auto [first, end, second] = nodes[node];
      for (std::size_t d = 0; d < dimensions; ++d) {
        Range& range = boxes_[node * dimensions + d];
        if (second == 0) {
          std::tie(range.low, range.high) = extremes(plane(d) + first, end - first);
        } else {
          range = {std::min(box(node + 1)[d].low, box(second)[d].low),
                   std::max(box(node + 1)[d].high, box(second)[d].high)};
        }
      }
    }
  }

  std::span<const WeightedAxis> axes_;
  std::vector<Real> planes_;
  std::vector<Range> boxes_;
};

}  // namespace roughcut
