#include "crisp/dealt_rows.hpp"

#include <omp.h>

#include <numeric>
#include <tuple>

namespace roughcut {
namespace {

constexpr std::size_t buckets_a_rank = 64;
constexpr std::size_t items_in_flight = 1 << 18;
constexpr double most_imbalance = 1.25;

/// One rank's rows of one class in one block.
struct Cell {
  Fingerprint block;
  std::int32_t decision;
  std::uint32_t count;
};

/// Sends part i to rank i modulo the ranks, and returns this rank's, each joined from all ranks in order.
template <class Item>
std::vector<std::vector<Item>> join_parts(const Comm& comm, std::vector<std::vector<Item>> parts) {
  if (comm.size() == 1) return parts;
  std::vector<std::vector<Item>> own;
  const auto give = [&](std::size_t i, std::vector<std::vector<Item>>& parcels) {
    std::vector<Item>& parcel = parcels[i % parcels.size()];
    parcel.insert(parcel.end(), parts[i].begin(), parts[i].end());
    return true;
  };
  redistribute<Item>(comm, parts.size(), parts.size(), give, [&](std::size_t i, std::vector<Item> items) {
    if (static_cast<int>(i % comm.size()) == comm.rank()) own.push_back(std::move(items));
  });
  return own;
}

/// Each rank makes a part of every job, which has at most an item for each of `rows` in all. Job i is used
/// whole on rank i modulo the ranks. Jobs go in rounds, so that memory stays linear in the rows.
template <class Item, class Make, class Use>
void transpose(const Comm& comm, std::size_t jobs, std::size_t rows, const Make& make, const Use& use) {
  auto jobs_a_rank = std::max<std::int64_t>(omp_get_max_threads(), items_in_flight / rows);
  comm.min({&jobs_a_rank, 1});
  const std::size_t round = jobs_a_rank * comm.size();
  for (std::size_t first = 0; first < jobs; first += round) {
    std::vector<std::vector<Item>> parts(std::min(round, jobs - first));
#pragma omp parallel for schedule(dynamic) if (parts.size() > 1)
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = make(first + i);
    parts = join_parts(comm, std::move(parts));
#pragma omp parallel for schedule(dynamic) if (parts.size() > 1)
    for (std::size_t i = 0; i < parts.size(); ++i) use(first + i * comm.size() + comm.rank(), parts[i]);
  }
}

/// The counts of the blocks that an extension makes of a base, whose blocks and fingerprints are given.
std::vector<Cell> count_cells(const CodedTable& table, const Partition& base, std::span<const int> in_base,
                              std::span<const Fingerprint> prints, const Subset& extension) {
  std::vector<int> added = attributes_beyond(attributes_of(extension), in_base);
  std::optional<Partition> finer;
  for (std::size_t i = 0; i + 1 < added.size(); ++i)
    finer = refine(finer ? *finer : base, table.columns[added[i]]);
  const Partition& blocks = finer ? *finer : base;

  std::vector<std::tuple<const Codes*, Fingerprint, int>> changes;
  const auto change = [&](int attribute, int sign) {
    changes.emplace_back(&table.columns[attribute], Fingerprint::factor(attribute), sign);
  };
  for (std::size_t i = 0; i + 1 < added.size(); ++i) change(added[i], 1);
  if (!extension.empty() && extension.front().weight == taken_out) change(extension.front().attribute, -1);

  const Codes* last = added.empty() ? nullptr : &table.columns[added.back()];
  const Fingerprint last_factor = Fingerprint::factor(added.empty() ? 0 : added.back());
  ValueCounter counter(last != nullptr ? last->levels() : 0);
  std::vector<Cell> cells;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const Row row = blocks[b].front();
    Fingerprint print = prints[row];
    for (const auto& [column, factor, sign] : changes)
      print = print.plus(factor, std::int64_t{sign} * (*column)[row]);
    for_each_class(blocks[b], table.classes, [&](BlockRows run) {
      const std::int32_t decision = table.classes[run.front()];
      if (last == nullptr) return cells.push_back({print, decision, static_cast<std::uint32_t>(run.size())});
      for (const Code value :
           last->visit([&](const auto* codes) { return counter.count(run, codes, once); })) {
        cells.push_back({print.plus(last_factor, value), decision, std::exchange(counter.counts[value], 0)});
      }
    });
  }
  return cells;
}

ExactSum sum_cells(std::span<const Cell> cells, const BlockTerm& term) {
  std::vector<Fingerprint> prints;
  std::vector<std::int32_t> classes;
  std::vector<std::uint32_t> counts;
  for (const Cell& cell : cells) {
    prints.push_back(cell.block);
    classes.push_back(cell.decision);
    counts.push_back(cell.count);
  }
  return SplitSums(rows_by_class(classes), classes).sum(code_blocks(prints), term, counts);
}

/// The largest first, each to the rank with the fewest rows. Nothing if that leaves the ranks too uneven.
std::optional<std::vector<int>> share_buckets(const std::vector<std::int64_t>& sizes, int ranks) {
  std::vector<std::size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0U);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return sizes[a] > sizes[b]; });
  std::vector<std::int64_t> loads(ranks);
  std::vector<int> owners(sizes.size());
  for (const std::size_t bucket : order) {
    const auto lightest = std::min_element(loads.begin(), loads.end());
    *lightest += sizes[bucket];
    owners[bucket] = static_cast<int>(lightest - loads.begin());
  }
  const double fair = std::accumulate(loads.begin(), loads.end(), 0.0) / ranks;
  const auto heaviest = static_cast<double>(*std::max_element(loads.begin(), loads.end()));
  return heaviest <= most_imbalance * fair + 1 ? std::optional(owners) : std::nullopt;
}

}  // namespace

DealtRows::DealtRows(const Comm& comm, Shard shard)
    : comm_(comm), shard_(std::move(shard)), own_sums_(shard_.table) {}

bool DealtRows::has_whole_blocks(std::span<const int> attributes) const {
  return comm_.size() == 1 || (dealt_by_ && attributes_beyond(*dealt_by_, attributes).empty());
}

const std::vector<Fingerprint>& DealtRows::fingerprints(const std::vector<int>& attributes) {
  const std::vector<int> stale = attributes_beyond(printed_, attributes);
  if (printed_.size() <= 2 * stale.size()) {
    prints_.assign(shard_.table.rows(), {});
    printed_.clear();
  } else {
    add_attributes(prints_, shard_.table, stale, -1);
  }
  add_attributes(prints_, shard_.table, attributes_beyond(attributes, printed_));
  printed_ = attributes;
  return prints_;
}

void DealtRows::try_dealing_by(const std::vector<int>& attributes) {
  const std::vector<Fingerprint>& prints = fingerprints(attributes);
  std::vector<std::int64_t> sizes(buckets_a_rank * comm_.size());
  for (const Fingerprint& print : prints) ++sizes[print.hash() % sizes.size()];
  comm_.sum(sizes);
  const std::optional<std::vector<int>> owners = share_buckets(sizes, comm_.size());
  if (!owners) return;
  const Layout layout(prints.size(), comm_.size(),
                      [&](Row row) { return (*owners)[prints[row].hash() % sizes.size()]; });
  shard_ = move_rows(comm_, std::move(shard_), layout);
  own_sums_.emplace(shard_.table);
  dealt_by_ = attributes;
  printed_.clear();
}

std::vector<ExactSum> DealtRows::sum(const BlockTerm& term, const Request& request) {
  const std::vector<int> base = attributes_of(request.base);
  if (!takes_out(request) || comm_.size() == 1) return sum_sharing_base(term, request, base);
  // Leaving out each attribute has no shared base, but each half of the attributes has the other half.
  std::vector<ExactSum> sums;
  const auto middle = request.extensions.begin() + std::ssize(request.extensions) / 2;
  for (const Request& half : {Request{request.base, {request.extensions.begin(), middle}},
                              Request{request.base, {middle, request.extensions.end()}}}) {
    if (half.extensions.empty()) continue;
    const std::vector<ExactSum> part =
        sum_sharing_base(term, half, attributes_beyond(base, attributes_of(joined(half.extensions))));
    sums.insert(sums.end(), part.begin(), part.end());
  }
  return sums;
}

std::vector<ExactSum> DealtRows::sum_sharing_base(const BlockTerm& term, const Request& request,
                                                  const std::vector<int>& shared) {
  // Dealing moves every column, which a few candidates do not repay.
  const bool worth_dealing = 8 * request.extensions.size() >= shard_.table.columns.size();
  if (worth_dealing && !has_whole_blocks(shared)) try_dealing_by(shared);
  std::vector<ExactSum> sums =
      has_whole_blocks(shared) ? own_sums_->sum(term, request) : sum_by_sending_counts(term, request);
  comm_.sum(sums);
  return sums;
}

std::vector<ExactSum> DealtRows::sum_by_sending_counts(const BlockTerm& term, const Request& request) {
  const std::vector<int> base = attributes_of(request.base);
  const std::vector<Fingerprint>& prints = fingerprints(base);
  const Partition blocks = refine(rows_by_class(shard_.table.classes), code_blocks(prints));
  std::vector<ExactSum> sums(request.extensions.size());
  transpose<Cell>(
      comm_, sums.size(), rows(),
      [&](std::size_t i) { return count_cells(shard_.table, blocks, base, prints, request.extensions[i]); },
      [&](std::size_t i, const std::vector<Cell>& cells) { sums[i] = sum_cells(cells, term); });
  return sums;
}

void DealtRows::for_each_partition(const Request& request,
                                   const std::function<void(std::size_t, const Codes&)>& use) {
  const std::vector<int> base = attributes_of(request.base);
  const std::vector<Fingerprint>& base_prints = fingerprints(base);
  const std::vector<Row> places = joined(comm_.all_gather(shard_.places));
  std::vector<Row> arrivals(places.size());
  for (Row i = 0; i < places.size(); ++i) arrivals[places[i]] = i;
  const auto make = [&](std::size_t i) {
    std::vector<Fingerprint> prints = base_prints;
    const std::vector<int> named = attributes_of(request.extensions[i]);
    if (takes_out(request)) add_attributes(prints, shard_.table, named, -1);
    add_attributes(prints, shard_.table, attributes_beyond(named, base));
    return prints;
  };
  transpose<Fingerprint>(comm_, request.extensions.size(), rows(), make,
                         [&](std::size_t i, const std::vector<Fingerprint>& prints) {
                           use(i, code_blocks(prints).at_rows(arrivals));
                         });
}

}  // namespace roughcut
