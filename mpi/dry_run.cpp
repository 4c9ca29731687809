#include "dry_run.hpp"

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

/// The processor time that this process has had. Unlike the clock's, it holds on a busy login node.
double cpu_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

double status_megabytes(const std::string& field) {
  return static_cast<double>(status_bytes(field)) / (1 << 20);
}

/// Returns the resident megabytes, which are now the peak.
double reset_peak() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
  return status_megabytes("VmRSS:");
}

}  // namespace

DryRun::DryRun(const Comm& comm) : comm_(comm), idle_(status_megabytes("VmRSS:")) {}

LoadedTable DryRun::table(const std::function<LoadedTable()>& load) {
  if (!whole_) {
    resident_at_start_ = reset_peak();
    phase_start_ = cpu_seconds();
    const double start = omp_get_wtime();
    whole_ = load();
    const double spent = cpu_seconds() - phase_start_;
    waiting_ = std::max(0.0, omp_get_wtime() - start - spent);
    reading_ = {whole_rows(), {{"read", spent * comm_.size()}}, peak_growth()};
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
  const Table& table = whole_->table;
  LoadedTable sample{
      {}, {sampled_.size(), {}, table.owners, table.name, table.memory}, whole_->labels_column};
  for (const Column& column : table.columns) sample.table.columns.push_back(sample_of(column, sampled_));
  phase_start_ = cpu_seconds();
  return sample;
}

std::size_t DryRun::sampled_of_last(std::size_t rows) const {
  return sampled_.end() - std::lower_bound(sampled_.begin(), sampled_.end(), whole_rows() - rows);
}

void DryRun::end_phase(const std::string& phase) {
  // A rank that waits for another spins, so the coordinator's time stands for each rank's.
  const double now = cpu_seconds();
  sample_.seconds[phase] += (now - std::exchange(phase_start_, now)) * comm_.size();
}

void DryRun::work_alone(bool is_alone) {
  const double before = std::exchange(alone_since_, cpu_seconds());
  if (is_alone) return;
  sample_.seconds["alone"] += alone_since_ - before;
  phase_start_ += alone_since_ - before;
}

void DryRun::expect(const Monitor::Cost& cost) {
  if (cost.most_cores > 0) most_cores[cost.phase] = cost.most_cores;
  is_linear = is_linear || cost.is_linear;
  every_rank_holds_all = every_rank_holds_all || cost.every_rank_holds_all;
}

DryRun::Sample DryRun::run(const std::function<void()>& work) {
  if (whole_) --halvings_;
  work();
  sample_.seconds.erase("read");
  sample_.megabytes = peak_growth();
  return sample_;
}

double DryRun::peak_growth() const {
  auto kilobytes = static_cast<std::int64_t>(1024 * (status_megabytes("VmHWM:") - resident_at_start_));
  comm_.max({&kilobytes, 1});
  return static_cast<double>(kilobytes) / 1024;
}

}  // namespace roughcut
