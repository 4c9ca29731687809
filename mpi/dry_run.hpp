#pragma once

#include <functional>
#include <map>
#include <optional>

#include "load/load.hpp"

namespace roughcut {

/// What a job's parts see of a dry run.
class DryRun {
 public:
  /// What one sample took. Seconds are those of all cores together.
  struct Sample {
    std::size_t rows = 0;
    std::map<std::string, double> seconds = {};
    double megabytes = 0;
  };

  explicit DryRun(const Comm& comm);

  /// Collective. The sample at hand. The whole table is read by `load`, the first time.
  LoadedTable table(const std::function<LoadedTable()>& load);
  /// How many of the sample's rows are among the table's last `rows`.
  std::size_t sampled_of_last(std::size_t rows) const;

  void end_phase(const std::string& phase);
  /// Books the time in which the workers wait for the coordinator to a phase of its own.
  void work_alone(bool is_alone);
  void expect(const Monitor::Cost& cost);

  /// The phases that can use only so many cores.
  std::map<std::string, std::size_t> most_cores;
  bool every_rank_holds_all = false;
  /// Set by a method whose work on large tables grows no faster than the rows, whatever small samples show.
  bool is_linear = false;

  /// Collective. The work on the smallest sample, and from then on twice the last.
  Sample run(const std::function<void()>& work);
  std::size_t whole_rows() const { return whole_ ? whole_->table.rows : 0; }
  std::size_t columns() const { return whole_->table.columns.size(); }
  bool is_whole() const { return halvings_ == 0; }
  const Sample& reading() const { return reading_; }
  double seconds_waiting_for_disk() const { return waiting_; }
  double idle_megabytes() const { return idle_; }

 private:
  double peak_growth() const;

  const Comm& comm_;
  double idle_;
  std::optional<LoadedTable> whole_;
  Sample reading_;
  double waiting_ = 0;

  int halvings_ = 0;
  std::vector<std::uint32_t> sampled_;
  Sample sample_;
  double phase_start_ = 0;
  double alone_since_ = 0;
  double resident_at_start_ = 0;
};

}  // namespace roughcut
