#include "rehearsal.hpp"

#include <malloc.h>
#include <omp.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "ledger.hpp"
#include "random.hpp"

namespace roughcut {
namespace {

constexpr std::size_t fewest_rows = 256;

double status_megabytes(const std::string& field) {
  return static_cast<double>(status_bytes(field)) / (1 << 20);
}

/// Returns the resident megabytes, which are now the peak.
double reset_peak() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
  return status_megabytes("VmRSS:");
}

/// With just its own categories, or a small sample would pay for all of the table's.
Column sample_of(const Column& whole, SparseRows& sparse, std::span<const std::uint32_t> rows) {
  if (whole.values.empty()) return whole;
  if (sparse.is_sparse()) {
    Column copy = whole;
    keep_rows(copy, sparse, rows);
    return copy;
  }
  Column sample{whole.name, whole.type, {}, {}, whole.quantity};
  sample.values.reserve(rows.size());
  for (const std::uint32_t row : rows) sample.values.push_back(whole.values[row]);
  if (whole.levels.empty()) return sample;
  std::vector<std::int32_t> codes(whole.levels.size(), -1);
  for (double& cell : sample.values) {
    if (is_missing(cell)) continue;
    const auto level = static_cast<std::size_t>(cell);
    if (codes[level] < 0) {
      codes[level] = static_cast<std::int32_t>(sample.levels.size());
      sample.levels.push_back(whole.levels[level]);
    }
    cell = codes[level];
  }
  return sample;
}

}  // namespace

double cpu_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

Rehearsal::Rehearsal(const World& world) : world_(world), idle_(status_megabytes("VmRSS:")) {}

LoadedTable Rehearsal::table(const std::function<LoadedTable()>& load, SparseColumns* sparse) {
  if (!whole_) {
    resident_at_start_ = reset_peak();
    phase_start_ = cpu_seconds();
    const double start = omp_get_wtime();
    whole_ = load();
    const double spent = cpu_seconds() - phase_start_;
    waiting_ = std::max(0.0, omp_get_wtime() - start - spent);
    reading_ = {whole_rows(), {{"read", spent * world_.size()}}, peak_growth()};
    sparse_ = sparse != nullptr ? *sparse : SparseColumns(columns());
    while (whole_rows() >> (halvings_ + 1) >= fewest_rows) ++halvings_;
    resident_at_start_ = reset_peak();
  }
  // A row from each stretch of the file, which may be sorted.
  Random random(1);
  sampled_.resize(whole_rows() >> halvings_);
  for (std::size_t i = 0; i < sampled_.size(); ++i)
    sampled_[i] = (i << halvings_) + random.below(std::size_t{1} << halvings_);
  sample_ = {sampled_.size()};

  reset_peak();
  LoadedTable sample{{sampled_.size(), {}, whole_->table.owners}, {}, {}, whole_->labels_column};
  SparseColumns listed = sparse_;
  for (std::size_t place = 0; place < columns(); ++place)
    sample.table.columns.push_back(sample_of(whole_->table.columns[place], listed[place], sampled_));
  if (sparse != nullptr) *sparse = std::move(listed);
  phase_start_ = cpu_seconds();
  return sample;
}

std::size_t Rehearsal::sampled_of_last(std::size_t rows) const {
  return sampled_.end() - std::lower_bound(sampled_.begin(), sampled_.end(), whole_rows() - rows);
}

void Rehearsal::end_phase(const std::string& phase) {
  // A rank that waits for another spins, so the coordinator's time stands for each rank's.
  const double now = cpu_seconds();
  sample_.seconds[phase] += (now - std::exchange(phase_start_, now)) * world_.size();
}

void Rehearsal::book_alone(double seconds) {
  sample_.seconds["alone"] += seconds;
  phase_start_ += seconds;
}

Rehearsal::Sample Rehearsal::run(const std::function<void()>& work) {
  if (whole_) --halvings_;
  work();
  sample_.seconds.erase("read");
  sample_.megabytes = peak_growth();
  return sample_;
}

double Rehearsal::peak_growth() const {
  auto kilobytes = static_cast<std::int64_t>(1024 * (status_megabytes("VmHWM:") - resident_at_start_));
  world_.max({&kilobytes, 1});
  return static_cast<double>(kilobytes) / 1024;
}

}  // namespace roughcut
