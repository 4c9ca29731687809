#include "filters/row_clusters.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "crisp/partition.hpp"
#include "random.hpp"

namespace roughcut {
namespace {

constexpr int most_passes = 20;
/// In these first passes a row does not count for its own cluster, or wide rows would never leave it.
constexpr int loosening_passes = 5;
/// Clusters scored at once, in registers.
constexpr std::size_t lanes = 16;

class RowClusterer {
 public:
  RowClusterer(const InformationTable& table, std::span<const int> attributes, std::size_t clusters)
      : comm_(table.run.comm),
        own_rows_(table.own_rows),
        clusters_(clusters),
        stride_((clusters + lanes - 1) / lanes * lanes) {
    for (const int attribute : attributes) {
      for (const std::uint32_t count : table[attribute].counts) {
        shares_.push_back(count / static_cast<double>(own_rows_.whole));
        weights_.push_back(count == 0 ? 0 : -std::log2(shares_.back()));
      }
      firsts_.push_back(shares_.size());
    }
    rows_ = {own_rows_.size, [&](const auto& add) {
               for (std::size_t a = 0; a < attributes.size(); ++a) {
                 table[attributes[a]].variable.for_each_cell(
                     [&](Row row, Code code) { add(row, static_cast<std::uint32_t>(firsts_[a] + code)); });
               }
             }};
    own_counts_.resize(shares_.size() * clusters);
    pulls_.resize(shares_.size() * stride_);
    measure_rows();
  }

  std::vector<Code> labels;
  /// Each cluster's rows in the whole table.
  std::vector<std::uint32_t> sizes;

  void run(std::uint64_t seed) {
    for (Row row = 0; row < own_rows_.size; ++row) {
      labels.push_back(Random(seed, own_rows_.first + row).below(clusters_));
      count_in(row, 1);
    }
    find_centres();
    for (int pass = 0; pass < most_passes; ++pass) {
      const bool loosens = pass < loosening_passes;
      const std::size_t moved = move_rows(loosens);
      find_centres();
      if (1000 * moved <= own_rows_.whole) break;
    }
  }

 private:
  void measure_rows() {
    double usual_length = 0;
    std::vector<double> extra(shares_.size());
    const auto if_set = [&](std::size_t value) { return weights_[value] * (1 - 2 * shares_[value]); };
    for (std::size_t a = 0; a + 1 < firsts_.size(); ++a) {
      usual_length += if_set(firsts_[a]);
      for (std::size_t value = firsts_[a]; value < firsts_[a + 1]; ++value) {
        usual_length += weights_[value] * shares_[value] * shares_[value];
        extra[value] = if_set(value) - if_set(firsts_[a]);
      }
    }
    for (Row row = 0; row < own_rows_.size; ++row) {
      double length = usual_length;
      for (const std::uint32_t value : rows_[row]) length += extra[value];
      squared_lengths_.push_back(static_cast<float>(length));
    }
  }

  /// No row lists the first attribute's usual value, so that line of the counts holds the clusters' sizes.
  void count_in(Row row, int times) {
    std::uint32_t* const counts = &own_counts_[labels[row]];
    counts[0] += times;
    for (const std::uint32_t value : rows_[row]) counts[value * clusters_] += times;
  }

  void find_centres() {
    std::vector<std::uint32_t> counts = own_counts_;
    comm_.sum(counts);
    sizes.assign(counts.data(), counts.data() + clusters_);
    usual_scores_.assign(stride_, -std::numeric_limits<float>::infinity());
    scales_.assign(stride_, 0);
    std::vector<double> centre(shares_.size());
    for (std::size_t c = 0; c < clusters_; ++c) {
      if (sizes[c] == 0) continue;
      double squared_length = 0;
      double usual_score = 0;
      for (std::size_t a = 0; a + 1 < firsts_.size(); ++a) {
        std::uint32_t rest = sizes[c];
        for (std::size_t value = firsts_[a + 1]; value-- > firsts_[a];) {
          const std::uint32_t count = value == firsts_[a] ? rest : counts[value * clusters_ + c];
          rest -= count;
          const double excess = count - sizes[c] * shares_[value];
          centre[value] = weights_[value] * excess;
          squared_length += centre[value] * excess;
          usual_score -= centre[value] * shares_[value];
        }
        usual_score += centre[firsts_[a]];
      }
      const double scale = squared_length > 1e-12 ? 1 / std::sqrt(squared_length) : 0;
      scales_[c] = static_cast<float>(scale);
      usual_scores_[c] = static_cast<float>(usual_score * scale);
      for (std::size_t a = 0; a + 1 < firsts_.size(); ++a) {
        for (std::size_t value = firsts_[a] + 1; value < firsts_[a + 1]; ++value) {
          pulls_[value * stride_ + c] = static_cast<float>((centre[value] - centre[firsts_[a]]) * scale);
        }
      }
    }
  }

  Code nearest(Row row, bool loosens) const {
    Code best = labels[row];
    float highest = -std::numeric_limits<float>::infinity();
    for (std::size_t first = 0; first < stride_; first += lanes) {
      std::array<float, lanes> scores;
      std::copy_n(&usual_scores_[first], lanes, scores.begin());
      for (const std::uint32_t value : rows_[row]) {
        const float* const pulls = &pulls_[value * stride_ + first];
#pragma omp simd
        for (std::size_t lane = 0; lane < lanes; ++lane) scores[lane] += pulls[lane];
      }
      const std::size_t own = labels[row] - first;
      if (loosens && own < lanes) scores[own] -= squared_lengths_[row] * scales_[labels[row]];
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        best = scores[lane] > highest ? first + lane : best;
        highest = std::max(highest, scores[lane]);
      }
    }
    return best;
  }

  /// Returns how many moved in the whole table.
  std::size_t move_rows(bool loosens) {
    std::vector<Code> next(labels.size());
#pragma omp parallel for if (rows_.entries() + next.size() > codes_worth_threads)
    for (std::size_t row = 0; row < next.size(); ++row) next[row] = nearest(row, loosens);
    std::int64_t moved = 0;
    for (Row row = 0; row < next.size(); ++row) {
      if (next[row] == labels[row]) continue;
      count_in(row, -1);
      labels[row] = next[row];
      count_in(row, 1);
      ++moved;
    }
    comm_.sum(std::span(&moved, 1));
    return moved;
  }

  const Comm& comm_;
  RowRun own_rows_;
  std::size_t clusters_;
  std::size_t stride_;
  /// Values are numbered attribute after attribute. This is where each attribute's start, and their number.
  std::vector<std::size_t> firsts_{0};
  std::vector<double> shares_;
  std::vector<double> weights_;
  RowLists<std::uint32_t> rows_;
  std::vector<float> squared_lengths_;
  /// By value and then by cluster.
  std::vector<std::uint32_t> own_counts_;
  /// A row's score for a cluster is that of a row of usual values, plus the pulls of its other values.
  std::vector<float> usual_scores_;
  std::vector<float> pulls_;
  std::vector<float> scales_;
};

}  // namespace

Counted cluster_rows(const InformationTable& table, std::span<const int> attributes, std::size_t most,
                     std::uint64_t seed) {
  if (attributes.size() == 1 && table[attributes[0]].counts.size() <= most) return table[attributes[0]];
  RowClusterer clusterer(table, attributes, most);
  clusterer.run(seed);
  const Code levels = put_usual_first(clusterer.labels, clusterer.sizes);
  return table.count(Variable({clusterer.labels, levels}));
}

}  // namespace roughcut
