#pragma once

#include <memory>

#include "parallel/comm.hpp"

namespace roughcut {

/// Whether mpirun, srun or the like started this process, and offers it other ranks to join.
bool has_launcher();

/// Starts MPI, which a process can do once. A process that no launcher started works alone, with no MPI.
class Launch {
 public:
  Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  /// All ranks of the job.
  const Comm& comm() const { return *comm_; }
  /// Throws if a launcher started this process as one of several, and MPI made it a job of its own.
  void check() const;

 private:
  std::unique_ptr<Comm> comm_;
};

/// Ends all ranks at once. Any thread may call it.
[[noreturn]] void abort_job(int code);
/// Collective. Ends the process in order, but without unwinding its stack.
[[noreturn]] void exit_job(int code);

/// Collective over the whole job. This rank's fair share of the cores that it is allowed on, at least 1.
int core_share(const Comm& comm);

}  // namespace roughcut
