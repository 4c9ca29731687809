#include "crisp/row_terms.hpp"

#include "table/ranking.hpp"

namespace roughcut {

bool RowTerms::are_needed(Measure measure, const Target& target) {
  const bool by_classes = measure == Measure::entropy || measure == Measure::monotone_entropy;
  return measure == Measure::loo_entropy || (target.type == TargetType::continuous && !by_classes);
}

RowTerms::RowTerms(const CrispSettings& settings, const Target& target, std::span<const std::int32_t> groups)
    : settings_(settings), classes_(target.classes), whole_sums_(classes_.size()) {
  const auto rows = static_cast<double>(classes_.size());
  if (target.type == TargetType::continuous) {
    for (const double rank : target.ranks) ranks_.push_back(std::llround(4 * rank * rows));
    unit_ = rows;
    whole_ = one_block(rank_values(target.ranks).order);
  } else {
    whole_ = rows_by_class(classes_);
  }
  add_sums(whole_, 1, whole_sums_);
  has_classmates_ = has_classmates(target, groups);
  const Code group_count = count_codes(groups);
  if (group_count < groups.size()) groups_ = {std::vector<Code>(groups.begin(), groups.end()), group_count};
}

// Both ends of the window of ranks within the triangle only move up.
void RowTerms::add_rank_similarities(BlockRows block, double sign, std::vector<Sums>& sums) const {
  const auto width = static_cast<std::int64_t>(classes_.size());
  const auto size = static_cast<std::int64_t>(block.size());
  std::int64_t first = 0;
  std::int64_t end = 0;
  std::int64_t below = 0;
  std::int64_t above = 0;
  for (std::int64_t i = 0; i < size; ++i) {
    const std::int64_t rank = ranks_[block[i]];
    for (; end < size && ranks_[block[end]] < rank + width; ++end) above += ranks_[block[end]];
    for (; ranks_[block[first]] <= rank - width; ++first) below -= ranks_[block[first]];
    const std::int64_t distances = (rank * (i - first) - below) + (above - rank * (end - i));
    sums[block[i]].own += sign * static_cast<double>(width * (end - first) - distances);
    above -= rank;
    below += rank;
  }
}

void RowTerms::add_sums(const Partition& partition, double sign, std::vector<Sums>& sums) const {
  for (std::size_t b = 0; b < partition.size(); ++b) {
    const BlockRows block = partition[b];
    for (const Row row : block) sums[row].size += sign * static_cast<double>(block.size());
    if (!ranks_.empty()) {
      add_rank_similarities(block, sign, sums);
      continue;
    }
    for_each_class(block, classes_, [&](BlockRows run) {
      for (const Row row : run) sums[row].own += sign * static_cast<double>(run.size());
    });
  }
}

void RowTerms::set_block_terms(BlockRows block, std::vector<double>& terms) const {
  const auto rows = static_cast<double>(classes_.size());
  const auto size = static_cast<double>(block.size());
  if (settings_.measure == Measure::dependency && !ranks_.empty()) {
    for (const Row row : block) {
      const std::int64_t furthest =
          std::max(ranks_[row] - ranks_[block.front()], ranks_[block.back()] - ranks_[row]);
      terms[row] = std::max(0.0, 1 - static_cast<double>(furthest) / rows);
    }
    return;
  }
  const double term = block_term(settings_, classes_.size())(count_block(block, classes_)) / size;
  for (const Row row : block) terms[row] = term;
}

std::vector<double> RowTerms::terms(const Codes& blocks) const {
  const Partition partition = refine(whole_, blocks);
  std::vector<double> terms(classes_.size());
  const bool leaves_out = settings_.measure == Measure::loo_entropy;
  if (!leaves_out && settings_.measure != Measure::conditional_entropy) {
    for (std::size_t b = 0; b < partition.size(); ++b) set_block_terms(partition[b], terms);
    return terms;
  }
  const bool grouped = groups_.size() > 0;
  std::vector<Sums> sums(terms.size(), leaves_out && !grouped ? Sums{-1, -unit_} : Sums{});
  add_sums(partition, 1, sums);
  if (leaves_out && grouped) add_sums(refine(partition, groups_), -1, sums);
  const double whole = unit_ * static_cast<double>(terms.size());
  for (std::size_t row = 0; row < terms.size(); ++row) {
    const double own = sums[row].own / unit_;
    terms[row] = leaves_out ? loo_entropy_term(own, sums[row].size, whole_sums_[row].own / whole,
                                               settings_.prior, has_classmates_[row] != 0)
                            : conditional_entropy_term(own, sums[row].size);
  }
  return terms;
}

}  // namespace roughcut
