#include "launch.hpp"

#include <mpi.h>
#include <omp.h>
#include <sched.h>
#include <boost/mpi/environment.hpp>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "error.hpp"
#include "ledger.hpp"
#include "mpi_comm.hpp"

namespace roughcut {
namespace {

namespace mpi = boost::mpi;

std::optional<mpi::environment> environment;

bool any_set(std::initializer_list<const char*> variables) {
  return std::any_of(variables.begin(), variables.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
}

/// Ranks on one node talk through shared memory, so Open MPI need not search for networks.
void skip_probing_on_one_node() {
  const char* all = std::getenv("OMPI_COMM_WORLD_SIZE");
  const char* here = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (all == nullptr || here == nullptr || std::string_view(all) != here) return;
  if (any_set({"OMPI_MCA_pml", "OMPI_MCA_mtl", "OMPI_MCA_btl"})) return;
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self,vader", 0);
}

cpu_set_t allowed_cores() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  // When told to bind threads, OpenMP has narrowed this one to the first of its places.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cores(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data());
    for (const int core : cores) CPU_SET(core, &allowed);
  }
  return allowed;
}

}  // namespace

bool has_launcher() {
  return any_set(
      {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "PMI_FD", "PMI_PORT", "MPIRUN_RANK", "ALPS_APP_PE"});
}

Launch::Launch() : comm_(std::make_unique<Comm>()) {
  if (has_launcher()) {
    skip_probing_on_one_node();
    // The checkpoint's thread may have to abort the job while the main thread is inside MPI.
    environment.emplace(mpi::threading::multiple, /*abort_on_exception=*/false);
    comm_ = std::make_unique<MpiComm>(MPI_COMM_WORLD);
  }
  open_ledger(comm_->size());
}

Launch::~Launch() {
  comm_.reset();
  environment.reset();
}

void Launch::check() const {
  if (comm_->size() > 1) return;
  // How many processes the launcher started. The innermost comes first, since an mpirun that was asked for
  // one rank may run in a Slurm step of many tasks. SLURM_NTASKS would not do: batch scripts have it too.
  for (const std::string_view variable :
       {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MPI_LOCALNRANKS", "MPIRUN_NPROCS", "SLURM_STEP_NUM_TASKS"}) {
    const char* count = std::getenv(std::string(variable).c_str());
    if (count == nullptr) continue;
    const bool is_slurm = variable.starts_with("SLURM");
    // A shell of `srun --pty` is one process, whatever its step has.
    if (std::strtol(count, nullptr, 10) < 2 || (is_slurm && any_set({"SLURM_PTY_PORT"}))) return;
    throw Error(
        ExitCode::usage,
        "the launcher started {} processes, but MPI did not join them, so each would do the whole job "
        "alone; use 'srun --mpi=pmix roughcut ...' or the mpirun of the MPI that roughcut was built "
        "with, or for separate jobs unset {} in each process",
        count, variable);
  }
}

void abort_job(int code) {
  const bool may_call_mpi =
      environment && mpi::communicator().size() > 1 &&
      (mpi::environment::thread_level() == mpi::threading::multiple || mpi::environment::is_main_thread());
  // Otherwise the launcher ends the others, but srun then reports their being killed in place of this code.
  if (may_call_mpi) mpi::environment::abort(code);
  std::_Exit(code);
}

void exit_job(int code) {
  environment.reset();
  std::_Exit(code);
}

int core_share(const Comm& comm) {
  const cpu_set_t allowed = allowed_cores();
  std::vector<std::uint32_t> sharers(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) sharers[core] = CPU_ISSET(core, &allowed) ? 1 : 0;
  comm.split_by_node()->sum(sharers);
  double share = 0;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) share += 1.0 / sharers[core];
  }
  return std::max(1, static_cast<int>(share + 1e-9));
}

}  // namespace roughcut
