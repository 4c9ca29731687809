#include "crisp/block_sums.hpp"

#include <iterator>

namespace roughcut {
namespace {

using Doubt = TableSums::Doubt;
using Attributes = std::span<const int>;

struct Splitter {
  const CodedTable& table;
  const BlockTerm& term;

  Doubt split(const Doubt& doubt, int attribute) const {
    Doubt finer{{}, doubt.settled};
    finer.open = refine(doubt.open, table.columns[attribute], [&](BlockRows block) {
      if (term.reads_classes() ? !is_pure(block, table.classes) : block.size() > 1) return true;
      BlockCounts counts;
      counts.add_class(static_cast<std::uint32_t>(block.size()));
      finer.settled.add(term(counts));
      return false;
    });
    return finer;
  }

  Doubt split(const Doubt& doubt, Attributes attributes) const {
    if (attributes.empty()) return doubt;
    Doubt finer = split(doubt, attributes.front());
    for (std::size_t i = 1; i < attributes.size() && !finer.open.empty(); ++i) {
      finer = split(finer, attributes[i]);
    }
    return finer;
  }

  ExactSum total(const Doubt& doubt) const {
    ExactSum sum = doubt.settled;
    for (std::size_t b = 0; b < doubt.open.size(); ++b)
      sum.add(term(count_block(doubt.open[b], table.classes)));
    return sum;
  }

  /// `splits` are those of the open blocks.
  ExactSum total_with(const Doubt& doubt, const SplitSums& splits, Attributes more) const {
    if (more.size() != 1) return total(split(doubt, more));
    ExactSum sum = doubt.settled;
    sum.add(splits.sum(table.columns[more.front()], term));
    return sum;
  }

  /// The totals with all of `attributes` but each in turn. Each half is split by the other once.
  void total_without_each(const Doubt& doubt, Attributes attributes, ExactSum* sums) const {
    if (attributes.size() == 1 || doubt.open.empty()) {
      std::fill_n(sums, attributes.size(), total(doubt));
      return;
    }
    const Attributes first = attributes.first(attributes.size() / 2);
    const Attributes second = attributes.subspan(first.size());
#pragma omp task shared(doubt) if (doubt.open.rows.size() * attributes.size() > codes_worth_threads)
    total_without_each(split(doubt, second), first, sums);
    total_without_each(split(doubt, first), second, sums + first.size());
#pragma omp taskwait
  }
};

}  // namespace

std::vector<int> attributes_of(const Subset& subset) {
  std::vector<int> attributes;
  attributes.reserve(subset.size());
  for (const Member& member : subset) attributes.push_back(member.attribute);
  std::sort(attributes.begin(), attributes.end());
  attributes.erase(std::unique(attributes.begin(), attributes.end()), attributes.end());
  return attributes;
}

std::vector<int> attributes_beyond(std::span<const int> all, std::span<const int> some) {
  std::vector<int> rest;
  std::set_difference(all.begin(), all.end(), some.begin(), some.end(), std::back_inserter(rest));
  return rest;
}

std::vector<ExactSum> TableSums::sum(const BlockTerm& term, const Request& request) {
  const Splitter splitter{table_, term};
  const std::vector<Subset>& extensions = request.extensions;
  std::vector<int> attributes = attributes_of(request.base);
  std::vector<int> leaving;
  if (takes_out(request)) {
    for (const Subset& extension : extensions) leaving.push_back(extension.front().attribute);
    std::vector<int> sorted = leaving;
    std::sort(sorted.begin(), sorted.end());
    attributes = attributes_beyond(attributes, sorted);
  }

  const auto [entry, is_new] = bases_.try_emplace(term.kind);
  Base& base = entry->second;
  if (is_new || !attributes_beyond(base.attributes, attributes).empty()) base = {{}, {whole_, {}}};
  base.doubt = splitter.split(base.doubt, attributes_beyond(attributes, base.attributes));
  base.attributes = std::move(attributes);

  std::vector<ExactSum> sums(extensions.size());
  const SplitSums splits(base.doubt.open, table_.classes);
#pragma omp parallel if (base.doubt.open.rows.size() * sums.size() > codes_worth_threads)
  if (leaving.empty()) {
#pragma omp for schedule(dynamic)
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] = splitter.total_with(base.doubt, splits, attributes_of(extensions[i]));
    }
  } else {
#pragma omp single
    splitter.total_without_each(base.doubt, leaving, sums.data());
  }
  return sums;
}

}  // namespace roughcut
