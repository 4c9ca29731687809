#include <numeric>

#include "fuzzy/hierarchy.hpp"

namespace roughcut {
namespace {

constexpr std::uint32_t absent = ~0U;

/// The hierarchy of the rows that `rename` does not turn into `absent`, under their new names.
template <class Rename>
Hierarchy restricted(const Hierarchy& whole, const Rename& rename) {
  Hierarchy part{whole.rows, whole.floor, {}, {}};
  for (std::size_t i = 0; i < whole.order.size(); ++i) {
    if (const std::uint32_t name = rename(i); name != absent) {
      part.order.push_back(name);
      part.links.push_back(whole.links[i]);
    } else if (!part.links.empty()) {
      part.links.back() = std::min(part.links.back(), whole.links[i]);
    }
  }
  return part;
}

bool is_isolated(const Hierarchy& hierarchy, std::size_t i) {
  return hierarchy.links[i] <= hierarchy.floor && (i == 0 || hierarchy.links[i - 1] <= hierarchy.floor);
}

/// A block falling in two as the level rises past `level`. Only the smaller side is kept.
struct Split {
  double level;
  std::uint32_t first;
  std::uint32_t end;
};

/// A hierarchy's splits by rising level. Of equal links the first splits first.
std::vector<Split> splits_of(const std::vector<double>& links) {
  const auto last = static_cast<std::uint32_t>(links.size() - 1);
  std::vector<double> levels(links.begin(), links.end() - 1);
  std::replace(levels.begin(), levels.end(), 1.0, missing_cell);
  // A link's block reaches to the nearest links that split before it.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> blocks(last);
  std::vector<std::uint32_t> open;
  for (std::uint32_t i = 0; i < last; ++i) {
    if (links[i] == 1) continue;
    for (; !open.empty() && links[open.back()] > links[i]; open.pop_back())
      blocks[open.back()].second = i + 1;
    blocks[i] = {open.empty() ? 0 : open.back() + 1, last + 1};
    open.push_back(i);
  }
  const Ranking ranking = rank_values(levels);
  std::vector<Split> splits;
  splits.reserve(ranking.order.size());
  for (std::size_t place = 0; place < ranking.distinct.size(); ++place) {
    for (std::uint32_t k = ranking.starts[place]; k < ranking.starts[place + 1]; ++k) {
      const std::uint32_t cut = ranking.order[k] + 1;
      const auto [first, end] = blocks[cut - 1];
      const double level = ranking.distinct[place];
      splits.push_back(cut - first <= end - cut ? Split{level, first, cut} : Split{level, cut, end});
    }
  }
  return splits;
}

/// A partition whose blocks are stretches of one order. Cutting a block leaves the level at the cut as a
/// link.
class Refinement {
 public:
  explicit Refinement(std::uint32_t size)
      : order(size), links(size, 1), members_(size), blocks_{{0, 0, size}}, unsplit_(size - 1) {
    std::iota(order.begin(), order.end(), 0U);
    for (std::uint32_t i = 0; i < size; ++i) members_[i] = {i, 0};
  }

  std::vector<std::uint32_t> order;
  std::vector<double> links;

  bool is_discrete() const { return unsplit_ == 0; }

  /// Moves a member to the front of its block, for the next cut.
  void mark(std::uint32_t member) {
    Place& place = members_[member];
    if (place.block == absent) return;
    Block& block = blocks_[place.block];
    if (block.marked_end == block.first) touched_.push_back(place.block);
    const std::uint32_t front = block.marked_end++;
    const std::uint32_t displaced = order[front];
    order[place.index] = displaced;
    members_[displaced].index = place.index;
    order[front] = member;
    place.index = front;
  }

  void cut(double level) {
    for (const std::uint32_t old : touched_) {
      const auto [first, middle, end] = blocks_[old];
      blocks_[old].marked_end = first;
      if (middle == end) continue;
      links[middle - 1] = level;
      --unsplit_;
      blocks_[old] = {middle, middle, end};
      // A member alone can never be cut again, and is passed over from now on.
      if (end - middle == 1) members_[order[middle]].block = absent;
      const std::uint32_t fresh = middle - first == 1 ? absent : static_cast<std::uint32_t>(blocks_.size());
      if (fresh != absent) blocks_.push_back({first, first, middle});
      for (std::uint32_t i = first; i < middle; ++i) members_[order[i]].block = fresh;
    }
    touched_.clear();
  }

 private:
  struct Place {
    std::uint32_t index;
    std::uint32_t block;
  };
  struct Block {
    std::uint32_t first;
    std::uint32_t marked_end;
    std::uint32_t end;
  };

  std::vector<Place> members_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> touched_;
  std::uint32_t unsplit_;
};

}  // namespace

// Both hierarchies' splits refine one partition, in order of level. A row is on the smaller side of at most
// log n splits, which is Hopcroft's bound.
Hierarchy meet(const Hierarchy& a, const Hierarchy& b) {
  // A row isolated in either is isolated in the meet. After a few categorical attributes that is most rows.
  std::vector<bool> in_b(a.rows);
  for (std::size_t i = 0; i < b.order.size(); ++i) in_b[b.order[i]] = !is_isolated(b, i);
  const Hierarchy left = restricted(
      a, [&](std::size_t i) { return in_b[a.order[i]] && !is_isolated(a, i) ? a.order[i] : absent; });
  const auto size = static_cast<std::uint32_t>(left.order.size());
  if (size < 2) return {a.rows, a.floor, {}, {}};
  // Rows go by their place in `left`, so that its splits read memory in order.
  std::vector<std::uint32_t> places(a.rows, absent);
  for (std::uint32_t i = 0; i < size; ++i) places[left.order[i]] = i;
  const Hierarchy right = restricted(b, [&](std::size_t i) { return places[b.order[i]]; });

  const std::vector<Split> left_splits = splits_of(left.links);
  const std::vector<Split> right_splits = splits_of(right.links);
  Refinement joint(size);
  auto l = left_splits.begin();
  auto r = right_splits.begin();
  while (!joint.is_discrete() && (l != left_splits.end() || r != right_splits.end())) {
    const bool from_left = r == right_splits.end() || (l != left_splits.end() && l->level <= r->level);
    const Split& split = from_left ? *l++ : *r++;
    for (std::uint32_t i = split.first; i < split.end; ++i) joint.mark(from_left ? i : right.order[i]);
    joint.cut(split.level);
  }
  joint.links.back() = a.floor;
  for (std::uint32_t& member : joint.order) member = left.order[member];
  return {a.rows, a.floor, std::move(joint.order), std::move(joint.links)};
}

}  // namespace roughcut
