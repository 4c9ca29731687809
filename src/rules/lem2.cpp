#include <deque>
#include <tuple>

#include "crisp/partition.hpp"
#include "rules/covering.hpp"
#include "rules/learners.hpp"

namespace roughcut {
namespace {

/// Covers one goal. Each rule most often starts as the last one did, so the counts behind that start are
/// kept, and lose the rows that get covered.
class Lem2 {
 public:
  Lem2(const RowIndex& index, const Goal& goal, std::span<const std::uint32_t> weights,
       std::span<const std::uint32_t> block_sizes)
      : index_(index), goal_(goal), weights_(weights), block_sizes_(block_sizes), uncovered_(goal.wanted) {}

  Cover cover() {
    Cover rules;
    if (!index_.any_match({}, uncovered_)) return rules;
    count_stage(std::vector<bool>(index_.table.columns.size()));
    while (index_.any_match({}, uncovered_)) {
      std::vector<Condition> conditions = grow();
      drop_needless_conditions(conditions, index_, goal_);
      index_.for_each_match(conditions, uncovered_, [&](Row row) { mark_covered(row); });
      rules.push_back(std::move(conditions));
    }
    return rules;
  }

 private:
  /// The best is the one that most uncovered rows meet; then the one that fewest rows meet; then the first.
  struct Candidate {
    std::uint32_t count;
    std::uint32_t block_size;
    Condition condition;

    /// Whether it is worse.
    bool operator<(const Candidate& other) const {
      return std::tie(count, other.block_size, other.condition) <
             std::tie(other.count, block_size, condition);
    }
  };

  /// The uncovered rows that meet the first so many conditions of the path.
  struct Stage {
    std::uint32_t rows = 0;
    /// How many of them meet each condition, by its number.
    std::vector<std::uint32_t> counts;
    /// The conditions that all of them meet, best first. These narrow a rule but need no stage of their own.
    std::vector<Candidate> shared;
    /// A heap of the others. Counts only fall, so one is brought up to date when it reaches the top.
    std::vector<Candidate> heap;
  };

  /// Readies the stage at the end of the path. Its rows all agree on the `tested` attributes.
  void count_stage(const std::vector<bool>& tested) {
    if (stages_.size() == path_.size()) stages_.emplace_back().counts.resize(index_.conditions());
    Stage& stage = stages_[path_.size()];
    for (std::vector<Candidate>* list : {&stage.shared, &stage.heap}) {
      for (const Candidate& old : *list) stage.counts[index_.number(old.condition)] = 0;
      list->clear();
    }
    const Stage* parent = path_.empty() ? nullptr : &stages_[path_.size() - 1];
    stage.rows = parent != nullptr ? parent->counts[index_.number(path_.back())] : 0;
    rows_.clear();
    if (parent != nullptr && stage.rows > parent->rows / 2) {
      count_by_difference(stage, *parent, tested);
    } else {
      count_afresh(stage, tested);
    }
    std::make_heap(stage.heap.begin(), stage.heap.end());
  }

  /// Calls `use` with each untested condition that some of `rows_` meet, and how many do.
  template <class Use>
  void count_rows(const std::vector<bool>& tested, const Use& use) const {
    for (int attribute = 0; attribute < index_.table.attributes(); ++attribute) {
      if (tested[attribute]) continue;
      const Codes& column = index_.table.columns[attribute];
      ValueCounter counter(column.levels());
      const auto count = [&](const auto* codes) {
        return counter.count(rows_, codes, [&](Row row) { return weights_[row]; });
      };
      for (const Code value : column.visit(count))
        use(Condition{attribute, value}, std::exchange(counter.counts[value], 0));
    }
  }

  void count_afresh(Stage& stage, const std::vector<bool>& tested) {
    stage.rows = 0;
    index_.for_each_match(path_, uncovered_, [&](Row row) {
      rows_.push_back(row);
      stage.rows += weights_[row];
    });
    count_rows(tested, [&](Condition condition, std::uint32_t count) {
      stage.counts[index_.number(condition)] = count;
      stage.heap.push_back({count, block_sizes_[index_.number(condition)], condition});
    });
  }

  /// Quicker when the path's last condition turns away few of the parent's rows.
  void count_by_difference(Stage& stage, const Stage& parent, const std::vector<bool>& tested) {
    for (const Candidate& candidate : parent.heap) {
      if (tested[candidate.condition.attribute]) continue;
      stage.heap.push_back(candidate);
      stage.counts[index_.number(candidate.condition)] = parent.counts[index_.number(candidate.condition)];
    }
    index_.for_each_match(std::span(path_).first(path_.size() - 1), uncovered_, [&](Row row) {
      if (!index_.meets(row, path_.back())) rows_.push_back(row);
    });
    count_rows(tested, [&](Condition condition, std::uint32_t count) {
      stage.counts[index_.number(condition)] -= count;
    });
    for (Candidate& candidate : stage.heap)
      candidate.count = stage.counts[index_.number(candidate.condition)];
    std::erase_if(stage.heap, [](const Candidate& candidate) { return candidate.count == 0; });
  }

  /// Leaves at the top of the heap the best condition that some of the rows fail.
  void refresh(Stage& stage) const {
    std::vector<Candidate>& heap = stage.heap;
    while (!heap.empty()) {
      Candidate top = heap.front();
      const std::uint32_t count = stage.counts[index_.number(top.condition)];
      if (count == top.count && count < stage.rows) return;
      std::pop_heap(heap.begin(), heap.end());
      heap.pop_back();
      if (count == stage.rows) {
        top.count = 0;
        stage.shared.insert(std::upper_bound(stage.shared.rbegin(), stage.shared.rend(), top).base(), top);
      } else if (count > 0) {
        top.count = count;
        heap.push_back(top);
        std::push_heap(heap.begin(), heap.end());
      }
    }
  }

  std::vector<Condition> grow() {
    std::vector<Condition> conditions;
    std::vector<bool> tested(index_.table.columns.size());
    const auto completes = [&](Condition condition) {
      if (tested[condition.attribute]) return false;
      tested[condition.attribute] = true;
      conditions.push_back(condition);
      return !index_.any_match(conditions, goal_.forbidden);
    };
    if (!index_.any_match({}, goal_.forbidden)) return conditions;
    for (std::size_t depth = 0;; ++depth) {
      Stage& stage = stages_[depth];
      refresh(stage);
      for (const Candidate& shared : stage.shared) {
        if (completes(shared.condition)) return conditions;
      }
      const Condition best = stage.heap.front().condition;
      if (completes(best)) return conditions;
      if (depth < path_.size() && path_[depth] == best) continue;
      path_.resize(depth);
      path_.push_back(best);
      count_stage(tested);
    }
  }

  void mark_covered(Row row) {
    uncovered_.erase(row);
    goal_.report_covered(row);
    for (std::size_t depth = 0; depth <= path_.size(); ++depth) {
      if (depth > 0 && !index_.meets(row, path_[depth - 1])) return;
      Stage& stage = stages_[depth];
      stage.rows -= weights_[row];
      for (int attribute = 0; attribute < index_.table.attributes(); ++attribute) {
        std::uint32_t& count = stage.counts[index_.number({attribute, index_.table.columns[attribute][row]})];
        // Tested attributes were not counted.
        if (count > 0) count -= weights_[row];
      }
    }
  }

  const RowIndex& index_;
  const Goal& goal_;
  std::span<const std::uint32_t> weights_;
  std::span<const std::uint32_t> block_sizes_;
  BitSet uncovered_;
  std::vector<Condition> path_;
  std::deque<Stage> stages_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<Rule> lem2(const Granules& granules, RuleKinds kinds, const ShareDone& progress) {
  std::vector<std::uint32_t> block_sizes;
  for (const Codes& column : granules.entries.columns) {
    const std::size_t first = block_sizes.size();
    block_sizes.resize(first + column.levels());
    for (Row row = 0; row < column.size(); ++row) block_sizes[first + column[row]] += granules.counts[row];
  }
  return cover_classes(granules, kinds, true, progress, [&](const RowIndex& index, const Goal& goal) {
    return Lem2(index, goal, granules.counts, block_sizes).cover();
  });
}

}  // namespace roughcut
