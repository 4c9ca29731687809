#include "rules/sparse_growth.hpp"

#include <numeric>
#include <queue>

namespace roughcut {
namespace {

/// A table is sparse if at most one cell in this many is unusual.
constexpr std::size_t sparseness = 4;

}  // namespace

/// The counts behind one rule. A usual value is known by the rows that it turns away, so that a row which
/// leaves changes only the counts of its unusual cells.
class SparseGrowth::Growth {
 public:
  Growth(const SparseGrowth& table, BitSet rows)
      : table_(table),
        index_(table.index_),
        rows_(std::move(rows)),
        counts_(index_.conditions()),
        turned_away_(table.usual_.size()) {
    std::vector<Candidate> met;
    index_.for_each_match({}, rows_, [&](Row row) {
      total_ += table.weights_[row];
      for (const Condition cell : cells_of(row)) {
        const std::size_t number = index_.number(cell);
        if (counts_[number] == 0) met.push_back({0, table.block_sizes_[number], cell});
        counts_[number] += table.weights_[row];
        turned_away_[table.places_[cell.attribute]] += table.weights_[row];
      }
    });
    for (Candidate& candidate : met) candidate.count = counts_[index_.number(candidate.condition)];
    unusual_ = std::priority_queue<Candidate>({}, std::move(met));
    for (std::uint32_t place = 0; place < turned_away_.size(); ++place) usual_.push(key_of(place));
  }

  /// Takes the best condition, and leaves out the rows that fail it.
  Condition step() {
    while (!usual_.empty() && usual_.top() != key_of(static_cast<std::uint32_t>(usual_.top()))) usual_.pop();
    Candidate best{};
    if (!usual_.empty()) {
      const auto place = static_cast<std::uint32_t>(usual_.top());
      best = table_.usual_[place];
      best.count = total_ - turned_away_[place];
    }
    if (has_unusual_above(best)) {
      best = unusual_.top();
      unusual_.pop();
    } else {
      usual_.pop();
    }
    if (best.count < total_) index_.for_each_miss(best.condition, rows_, [&](Row row) { leave_out(row); });
    return best.condition;
  }

 private:
  std::span<const Condition> cells_of(Row row) const {
    return std::span(table_.cells_)
        .subspan(table_.starts_[row], table_.starts_[row + 1] - table_.starts_[row]);
  }

  std::uint64_t key_of(std::uint32_t place) const { return std::uint64_t{turned_away_[place]} << 32 | place; }

  /// These counts only fall, so one is brought up to date when it would win.
  bool has_unusual_above(const Candidate& rival) {
    while (!unusual_.empty() && rival < unusual_.top()) {
      Candidate top = unusual_.top();
      const std::uint32_t count = counts_[index_.number(top.condition)];
      if (count == top.count) return true;
      unusual_.pop();
      top.count = count;
      if (count > 0) unusual_.push(top);
    }
    return false;
  }

  void leave_out(Row row) {
    const std::uint32_t weight = table_.weights_[row];
    rows_.erase(row);
    total_ -= weight;
    for (const Condition cell : cells_of(row)) {
      const std::uint32_t place = table_.places_[cell.attribute];
      counts_[index_.number(cell)] -= weight;
      turned_away_[place] -= weight;
      usual_.push(key_of(place));
    }
  }

  const SparseGrowth& table_;
  const RowIndex& index_;
  BitSet rows_;
  std::uint32_t total_ = 0;
  std::vector<std::uint32_t> counts_;
  /// By place among the usual values.
  std::vector<std::uint32_t> turned_away_;
  /// A key is pushed at each change, and passed over once it is out of date.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> usual_;
  std::priority_queue<Candidate> unusual_;
};

std::optional<SparseGrowth> SparseGrowth::of(const RowIndex& index, std::span<const std::uint32_t> weights,
                                             std::span<const std::uint32_t> block_sizes) {
  const CodedTable& table = index.table;
  SparseGrowth sparse(index, weights, block_sizes);
  sparse.starts_.resize(table.rows() + 1);
  for (int attribute = 0; attribute < table.attributes(); ++attribute) {
    const auto sizes = block_sizes.subspan(index.number({attribute, 0}), table.columns[attribute].levels());
    const auto most = std::max_element(sizes.begin(), sizes.end());
    const Condition usual{attribute, static_cast<Code>(most - sizes.begin())};
    sparse.usual_.push_back({0, *most, usual});
    index.for_each_miss(usual, index.all_rows(), [&](Row row) { ++sparse.starts_[row]; });
  }
  std::partial_sum(sparse.starts_.begin(), sparse.starts_.end(), sparse.starts_.begin());
  if (sparse.starts_.back() * sparseness >= table.rows() * table.columns.size()) return std::nullopt;

  std::sort(sparse.usual_.rbegin(), sparse.usual_.rend());
  sparse.places_.resize(sparse.usual_.size());
  sparse.cells_.resize(sparse.starts_.back());
  for (std::uint32_t place = 0; place < sparse.usual_.size(); ++place) {
    const Condition usual = sparse.usual_[place].condition;
    sparse.places_[usual.attribute] = place;
    index.for_each_miss(usual, index.all_rows(), [&](Row row) {
      sparse.cells_[--sparse.starts_[row]] = {usual.attribute, table.columns[usual.attribute][row]};
    });
  }
  return sparse;
}

std::size_t SparseGrowth::cost(std::size_t rows) const {
  return rows * cells_.size() / index_.table.rows() + index_.conditions();
}

void SparseGrowth::grow(BitSet rows, const std::function<bool(Condition)>& completes) const {
  Growth growth(*this, std::move(rows));
  while (!completes(growth.step())) {
  }
}

}  // namespace roughcut
