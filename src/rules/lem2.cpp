#include <deque>

#include "crisp/partition.hpp"
#include "rules/covering.hpp"
#include "rules/learners.hpp"
#include "rules/sparse_growth.hpp"

namespace roughcut {
namespace {

/// Counting a cell for a stage is this many times as quick as following one in `SparseGrowth`.
constexpr std::size_t stage_speed = 4;
/// A stage first lists the conditions that one of its rows in this many meets.
constexpr std::uint32_t rarest_share = 8;

/// Covers one goal. Each rule most often starts as the last one did, so the counts behind that start are
/// kept, and lose the rows that get covered.
class Lem2 {
 public:
  Lem2(const RowIndex& index, const Goal& goal, std::span<const std::uint32_t> weights,
       std::span<const std::uint32_t> block_sizes, const std::optional<SparseGrowth>& sparse)
      : index_(index),
        goal_(goal),
        weights_(weights),
        block_sizes_(block_sizes),
        sparse_(sparse),
        uncovered_(goal.wanted),
        losses_(index.conditions()) {
    for (int attribute = 0; attribute < index.table.attributes(); ++attribute) {
      const auto sizes =
          block_sizes.subspan(index.number({attribute, 0}), index.table.columns[attribute].levels());
      largest_blocks_.push_back(*std::max_element(sizes.begin(), sizes.end()));
    }
  }

  Cover cover() {
    Cover rules;
    if (!index_.any_match({}, uncovered_)) return rules;
    count_stage(std::vector<bool>(index_.table.columns.size()));
    while (index_.any_match({}, uncovered_)) {
      std::vector<Condition> conditions = grow();
      drop_needless_conditions(conditions, index_, goal_);
      mark_covered(conditions);
      rules.push_back(std::move(conditions));
    }
    return rules;
  }

 private:
  /// The uncovered rows that meet the first so many conditions of the path.
  struct Stage {
    std::uint32_t rows = 0;
    /// Conditions that fewer of them meet may be left out. A column of many values has little else.
    std::uint32_t least = 0;
    /// How many of them meet each condition, by its number.
    std::vector<std::uint32_t> counts;
    /// The conditions that all of them meet, best first. These narrow a rule but need no stage of their own.
    std::vector<Candidate> shared;
    /// A heap of the others. Counts only fall, so one is brought up to date when it reaches the top.
    std::vector<Candidate> heap;

    /// Conditions that were left out stay at 0.
    void lose(std::size_t number, std::uint32_t count) { counts[number] -= std::min(counts[number], count); }
    /// Whether a condition that was left out may be the best.
    bool is_spent() const { return least > 1 && (heap.empty() || heap.front().count < least); }
  };

  /// Readies the stage at the end of the path. Its rows all agree on the `tested` attributes.
  void count_stage(const std::vector<bool>& tested) {
    Stage& stage = emptied_stage();
    const Stage* parent = path_.empty() ? nullptr : &stages_[path_.size() - 1];
    stage.rows = parent != nullptr ? parent->counts[index_.number(path_.back())] : 0;
    if (parent != nullptr && stage.rows > parent->rows / 2) {
      count_by_difference(stage, *parent, tested);
    } else {
      count_afresh(stage, tested, UINT32_MAX);
    }
  }

  Stage& emptied_stage() {
    if (stages_.size() == path_.size()) stages_.emplace_back().counts.resize(index_.conditions());
    Stage& stage = stages_[path_.size()];
    for (std::vector<Candidate>* list : {&stage.shared, &stage.heap}) {
      for (const Candidate& old : *list) stage.counts[index_.number(old.condition)] = 0;
      list->clear();
    }
    rows_.clear();
    return stage;
  }

  /// Calls `use` with each untested condition that some of `rows_` meet, and how many do. It passes over
  /// attributes with no value that `least` rows have.
  template <class Use>
  void count_rows(const std::vector<bool>& tested, std::uint32_t least, const Use& use) const {
    if (rows_.empty()) return;
    for (int attribute = 0; attribute < index_.table.attributes(); ++attribute) {
      if (tested[attribute] || largest_blocks_[attribute] < least) continue;
      const Codes& column = index_.table.columns[attribute];
      ValueCounter counter(column.levels());
      const auto count = [&](const auto* codes) {
        return counter.count(rows_, codes, [&](Row row) { return weights_[row]; });
      };
      for (const Code value : column.visit(count))
        use(Condition{attribute, value}, std::exchange(counter.counts[value], 0));
    }
  }

  void count_afresh(Stage& stage, const std::vector<bool>& tested, std::uint32_t last_least) {
    stage.rows = 0;
    index_.for_each_match(path_, uncovered_, [&](Row row) {
      rows_.push_back(row);
      stage.rows += weights_[row];
    });
    stage.least = std::min(stage.rows, last_least) / rarest_share;
    count_rows(tested, stage.least, [&](Condition condition, std::uint32_t count) {
      if (count < stage.least) return;
      stage.counts[index_.number(condition)] = count;
      stage.heap.push_back({count, block_sizes_[index_.number(condition)], condition});
    });
    std::make_heap(stage.heap.begin(), stage.heap.end());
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
    stage.least = parent.least;
    count_rows(tested, stage.least, [&](Condition condition, std::uint32_t count) {
      stage.lose(index_.number(condition), count);
    });
    for (Candidate& candidate : stage.heap)
      candidate.count = stage.counts[index_.number(candidate.condition)];
    std::erase_if(stage.heap, [](const Candidate& candidate) { return candidate.count == 0; });
    std::make_heap(stage.heap.begin(), stage.heap.end());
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
    // A forbidden row that the rule still matches. Most conditions let it through, and then need no search.
    Row witness = 0;
    const auto find_witness = [&] {
      return index_.any_match(conditions, goal_.forbidden, [&](std::size_t row) {
        witness = static_cast<Row>(row);
        return true;
      });
    };
    const auto completes = [&](Condition condition) {
      if (tested[condition.attribute]) return false;
      tested[condition.attribute] = true;
      conditions.push_back(condition);
      return !index_.meets(witness, condition) && !find_witness();
    };
    if (!find_witness()) return conditions;
    std::size_t counted = 0;
    for (std::size_t depth = 0;; ++depth) {
      Stage& stage = stages_[depth];
      for (refresh(stage); stage.is_spent(); refresh(stage)) {
        path_.resize(depth);
        count_afresh(emptied_stage(), tested, stage.least);
      }
      for (const Candidate& shared : stage.shared) {
        if (completes(shared.condition)) return conditions;
      }
      const Condition best = stage.heap.front().condition;
      if (completes(best)) return conditions;
      if (depth < path_.size() && path_[depth] == best) continue;
      path_.resize(depth);
      // Stages may serve later rules, so they get as much work as doing without them would take.
      if (sparse_ && counted > stage_speed * sparse_->cost(stage.rows)) {
        sparse_->grow(index_.matches(conditions, uncovered_), completes);
        return conditions;
      }
      path_.push_back(best);
      count_stage(tested);
      counted += tested.size() * rows_.size() + stages_[depth + 1].heap.size();
    }
  }

  /// A row leaves every stage as far as the path takes it. Each is counted once, at the last of those.
  void mark_covered(std::span<const Condition> conditions) {
    std::vector<std::vector<Row>> ending_at(path_.size() + 1);
    index_.for_each_match(conditions, uncovered_, [&](Row row) {
      const auto meets = [&](Condition condition) { return index_.meets(row, condition); };
      ending_at[std::find_if_not(path_.begin(), path_.end(), meets) - path_.begin()].push_back(row);
    });
    const std::vector<bool> none(index_.table.columns.size());
    std::vector<std::size_t> met;
    std::uint32_t rows = 0;
    for (std::size_t depth = ending_at.size(); depth-- > 0;) {
      rows_.assign(ending_at[depth].begin(), ending_at[depth].end());
      for (const Row row : rows_) {
        uncovered_.erase(row);
        goal_.report_covered(row);
        rows += weights_[row];
      }
      count_rows(none, 0, [&](Condition condition, std::uint32_t count) {
        if (losses_[index_.number(condition)] == 0) met.push_back(index_.number(condition));
        losses_[index_.number(condition)] += count;
      });
      Stage& stage = stages_[depth];
      stage.rows -= rows;
      for (const std::size_t number : met) stage.lose(number, losses_[number]);
    }
    for (const std::size_t number : met) losses_[number] = 0;
  }

  const RowIndex& index_;
  const Goal& goal_;
  std::span<const std::uint32_t> weights_;
  std::span<const std::uint32_t> block_sizes_;
  const std::optional<SparseGrowth>& sparse_;
  std::vector<std::uint32_t> largest_blocks_;
  BitSet uncovered_;
  std::vector<Condition> path_;
  std::deque<Stage> stages_;
  std::vector<Row> rows_;
  /// Room for `mark_covered`, all 0 between calls.
  std::vector<std::uint32_t> losses_;
};

}  // namespace

std::vector<Rule> lem2(const Granules& granules, RuleKinds kinds, const ShareDone& progress) {
  std::vector<std::uint32_t> block_sizes;
  for (const Codes& column : granules.entries.columns) {
    const std::size_t first = block_sizes.size();
    block_sizes.resize(first + column.levels());
    for (Row row = 0; row < column.size(); ++row) block_sizes[first + column[row]] += granules.counts[row];
  }
  const RowIndex index(granules.entries);
  const auto sparse = SparseGrowth::of(index, granules.counts, block_sizes);
  return cover_classes(granules, index, kinds, true, progress, [&](const Goal& goal) {
    return Lem2(index, goal, granules.counts, block_sizes, sparse).cover();
  });
}

}  // namespace roughcut
