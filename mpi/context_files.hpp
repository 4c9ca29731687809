#pragma once

#include "api/result.hpp"
#include "job.hpp"

namespace roughcut {

/// The files that --write-context and --write-reduced name.
class ContextFiles {
 public:
  /// Collective. Claims them.
  explicit ContextFiles(const Job& job);
  /// On the coordinator.
  void write(const formal::State& state);

 private:
  std::unique_ptr<OutputFile> whole_;
  std::unique_ptr<OutputFile> reduced_;
};

}  // namespace roughcut
