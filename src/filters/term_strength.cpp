#include "filters/term_strength.hpp"

#include <algorithm>
#include <cmath>

#include "random.hpp"

namespace roughcut {
namespace {

constexpr std::size_t queries_between_reports = 256;

/// For each term, the related pairs whose first row has it, and those of which both rows do.
struct PairCounts {
  std::vector<std::int64_t> first;
  std::vector<std::int64_t> both;
  std::int64_t all = 0;

  explicit PairCounts(std::size_t terms) : first(terms), both(terms) {}

  void add(const PairCounts& other) {
    std::transform(first.begin(), first.end(), other.first.begin(), first.begin(), std::plus());
    std::transform(both.begin(), both.end(), other.both.begin(), both.begin(), std::plus());
    all += other.all;
  }
};

/// The rows held here, by row and by term.
class Documents {
 public:
  explicit Documents(const InformationTable& table)
      : comm_(table.run.comm), own_rows_(table.own_rows), rows_with_(table.size()) {
    for (int term = 0; term < table.size(); ++term) {
      table[term].variable.for_each_cell([&](Row row, Code) { rows_with_[term].push_back(row); });
    }
    terms_of_ = {own_rows_.size, [&](const auto& add) {
                   for (int term = 0; term < table.size(); ++term) {
                     for (const Row row : rows_with_[term]) add(row, term);
                   }
                 }};
  }

  /// Collective. The terms of each of these rows of the whole table.
  RowLists<int> fetch(std::span<const Row> rows) const {
    std::vector<std::uint64_t> cells;
    for (std::uint64_t query = 0; query < rows.size(); ++query) {
      const std::size_t own = rows[query] - own_rows_.first;
      if (own >= own_rows_.size) continue;
      for (const int term : terms_of_[own]) cells.push_back(query << 32 | term);
    }
    cells = joined(comm_.all_gather(cells));
    return {rows.size(), [&](const auto& add) {
              for (const std::uint64_t cell : cells) add(cell >> 32, static_cast<int>(cell & ~0U));
            }};
  }

  /// Adds the pairs of one row of the whole table with those held here. `shared` is room for a count a row.
  void relate(Row query, std::span<const int> terms, double cosine, std::vector<std::uint32_t>& shared,
              PairCounts& counts) const {
    shared.assign(own_rows_.size, 0);
    for (const int term : terms) {
      for (const Row row : rows_with_[term]) ++shared[row];
    }
    if (const std::size_t own = query - own_rows_.first; own < shared.size()) shared[own] = 0;
    const double bound = (cosine * cosine - 1e-12) * static_cast<double>(terms.size());
    std::int64_t related = 0;
    for (std::size_t row = 0; row < shared.size(); ++row) {
      const double common = shared[row];
      shared[row] =
          common > 0 && common * common >= bound * static_cast<double>(terms_of_[row].size()) ? 1 : 0;
      related += shared[row];
    }
    if (related == 0) return;
    counts.all += related;
    for (const int term : terms) {
      std::int64_t both = 0;
      for (const Row row : rows_with_[term]) both += shared[row];
      counts.first[term] += related;
      counts.both[term] += both;
    }
  }

 private:
  const Comm& comm_;
  RowRun own_rows_;
  std::vector<std::vector<Row>> rows_with_;
  RowLists<int> terms_of_;
};

PairCounts count_pairs(const InformationTable& table, std::span<const Row> queries, double cosine,
                       const FilterSettings& settings) {
  const Documents documents(table);
  PairCounts counts(table.size());
  std::size_t done = 0;
  const auto count_batch = [&] {
    if (done == queries.size()) return false;
    PairCounts added(table.size());
    const auto batch = queries.subspan(done, std::min(queries_between_reports, queries.size() - done));
    const RowLists<int> terms = documents.fetch(batch);
#pragma omp parallel
    {
      PairCounts own(table.size());
      std::vector<std::uint32_t> shared;
#pragma omp for schedule(dynamic, 4) nowait
      for (std::size_t i = 0; i < batch.size(); ++i)
        documents.relate(batch[i], terms[i], cosine, shared, own);
#pragma omp critical(roughcut_term_strength)
      added.add(own);
    }
    table.run.comm.sum(added.first);
    table.run.comm.sum(added.both);
    table.run.comm.sum(std::span(&added.all, 1));
    counts.add(added);
    done += batch.size();
    settings.progress(static_cast<double>(done) / static_cast<double>(queries.size()));
    return true;
  };
  table.run.repeat("related rows", Digest().with(queries, table.size()), count_batch, done, counts.first,
                   counts.both, counts.all);
  return counts;
}

}  // namespace

TermStrengths term_strength(const InformationTable& table, const TermStrengthSettings& method,
                            const FilterSettings& settings) {
  const std::size_t rows = table.own_rows.whole;
  std::vector<Row> queries = Random(method.seed).permutation(rows);
  queries.resize(std::min(rows, method.query_rows));
  settings.announce("finding related rows");
  const PairCounts counts = count_pairs(table, queries, method.cosine, settings);

  std::vector<double> strengths(table.size());
  std::vector<int> strong;
  for (int term = 0; term < table.size(); ++term) {
    if (counts.first[term] == 0) continue;
    const auto pairs = static_cast<double>(counts.first[term]);
    strengths[term] = static_cast<double>(counts.both[term]) / pairs;
    // Any row has a common word, related or not.
    const double chance =
        static_cast<double>(rows - table[term].counts[0] - 1) / static_cast<double>(rows - 1);
    if (strengths[term] > chance + 2 * std::sqrt(chance * (1 - chance) / pairs)) strong.push_back(term);
  }
  TermStrengths result{{queries.size(), counts.all}, Filtered(std::move(strengths))};
  result.filtered.select(best_first(strong, result.filtered.scores, {}), settings,
                         counts.all == 0 ? "no two rows are related; try a lower --cosine"
                                         : "no other term is stronger than chance makes it");
  return result;
}

}  // namespace roughcut
