#include "world.hpp"

#include <omp.h>
#include <sched.h>
#include <boost/mpi/collectives.hpp>
#include <boost/mpi/environment.hpp>
#include <boost/mpi/nonblocking.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "error.hpp"
#include "ledger.hpp"

namespace roughcut {
namespace {

namespace mpi = boost::mpi;

constexpr int exchange_tag = 1;
constexpr int message_tag = 2;

std::optional<mpi::environment> environment;

/// MPI counts are ints, so long buffers go in pieces.
template <class T, class Move>
void in_pieces(std::span<T> values, const Move& move) {
  constexpr std::size_t piece = (std::size_t{1} << 30) / sizeof(T);
  for (std::size_t start = 0; start < values.size(); start += piece) {
    move(values.data() + start, static_cast<int>(std::min(piece, values.size() - start)));
  }
}

char* chars(std::byte* bytes) {
  return reinterpret_cast<char*>(bytes);
}

const char* chars(const std::byte* bytes) {
  return reinterpret_cast<const char*>(bytes);
}

template <class T>
void reduce_in_place(std::span<T> values, MPI_Op operation) {
  in_pieces(values, [&](T* piece, int count) {
    MPI_Allreduce(MPI_IN_PLACE, piece, count, mpi::get_mpi_datatype<T>(), operation, MPI_COMM_WORLD);
  });
}

constexpr std::int8_t missing_byte = -128;

double from_byte(std::int8_t byte) {
  return byte == missing_byte ? missing_cell : byte;
}

/// None unless `from_byte` gives back the very bits of every value.
std::vector<std::int8_t> as_bytes_if_small(std::span<const double> values) {
  std::vector<std::int8_t> bytes(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    bytes[i] = std::abs(values[i]) < 128 ? static_cast<std::int8_t>(values[i]) : missing_byte;
    if (std::bit_cast<std::uint64_t>(from_byte(bytes[i])) != std::bit_cast<std::uint64_t>(values[i]))
      return {};
  }
  return bytes;
}

mpi::communicator node_communicator() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  return {node, mpi::comm_take_ownership};
}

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

}  // namespace

bool has_launcher() {
  return any_set(
      {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "PMI_FD", "PMI_PORT", "MPIRUN_RANK", "ALPS_APP_PE"});
}

World::World() {
  if (has_launcher()) {
    skip_probing_on_one_node();
    environment.emplace(mpi::threading::funneled, /*abort_on_exception=*/false);
    const mpi::communicator all;
    rank_ = all.rank();
    size_ = all.size();
  }
  open_ledger(size_);
}

World::~World() {
  environment.reset();
}

void World::check_launch() const {
  // Unlike SLURM_NTASKS, this is not set in a batch script.
  const char* tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  if (size_ > 1 || tasks == nullptr || std::strtol(tasks, nullptr, 10) < 2) return;
  // An mpirun, whose daemons may be the step's tasks, was asked for one rank; or this is a shell of srun
  // --pty.
  if (any_set({"OMPI_COMM_WORLD_SIZE", "MPI_LOCALNRANKS", "SLURM_PTY_PORT"})) return;
  throw Error(ExitCode::usage,
              "srun started {} tasks, but MPI did not join them, so each would do the whole job alone; use "
              "'srun --mpi=pmix roughcut ...' or 'mpirun roughcut ...', or for separate jobs unset "
              "SLURM_STEP_NUM_TASKS in each task",
              tasks);
}

void World::together(const std::function<void()>& work) const {
  std::int64_t first_failed = size_;
  ExitCode code{};
  std::string message;
  try {
    work();
  } catch (const Error& error) {
    first_failed = rank_;
    code = error.code();
    message = error.what();
  }
  min({&first_failed, 1});
  if (first_failed == size_) return;
  const int root = static_cast<int>(first_failed);
  broadcast(message, root);
  throw Error(broadcast_value(code, root), "{}", message);
}

void World::on_coordinator(const std::function<void()>& work) const {
  // The work may be to describe the run, and cannot ask the other ranks then.
  gather_ledgers();
  together([&] {
    if (is_coordinator()) work();
  });
}

void World::abort(int code) const {
  if (environment) mpi::environment::abort(code);
  std::_Exit(code);
}

void World::exit(int code) const {
  environment.reset();
  std::_Exit(code);
}

void World::broadcast(std::string& text, int root) const {
  text.resize(broadcast_value(text.size(), root));
  broadcast_bytes(writable(std::span(text)), root);
}

void World::broadcast(std::vector<std::string>& texts, int root) const {
  if (size_ > 1) mpi::broadcast(mpi::communicator(), texts, root);
}

void World::broadcast(Column& column, int root) const {
  if (size_ == 1) return;
  std::vector<std::int8_t> bytes;
  if (rank_ == root) bytes = as_bytes_if_small(column.values);
  broadcast(bytes, root);
  if (bytes.empty()) {
    broadcast(column.values, root);
  } else if (rank_ != root) {
    column.values.resize(bytes.size());
    std::transform(bytes.begin(), bytes.end(), column.values.begin(), from_byte);
  }
  broadcast(column.levels, root);
}

void World::sum(std::span<std::int64_t> values) const {
  if (size_ > 1) reduce_in_place(values, MPI_SUM);
}

void World::sum(std::span<std::uint64_t> values) const {
  if (size_ > 1) reduce_in_place(values, MPI_SUM);
}

void World::sum(std::span<ExactSum> values) const {
  sum({reinterpret_cast<std::int64_t*>(values.data()), 2 * values.size()});
}

void World::max(std::span<std::int64_t> values) const {
  if (size_ > 1) reduce_in_place(values, MPI_MAX);
}

void World::min(std::span<std::int64_t> values) const {
  if (size_ > 1) reduce_in_place(values, MPI_MIN);
}

std::vector<std::vector<std::string>> World::all_gather(const std::vector<std::string>& texts) const {
  if (size_ == 1) return {texts};
  std::vector<std::vector<std::string>> all;
  mpi::all_gather(mpi::communicator(), texts, all);
  return all;
}

int World::ranks_on_node() const {
  return size_ == 1 ? 1 : node_communicator().size();
}

std::size_t World::most_threads() const {
  std::int64_t threads = omp_get_max_threads();
  max({&threads, 1});
  return threads;
}

int World::core_share() const {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> sharers(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) sharers[core] = CPU_ISSET(core, &allowed) ? 1 : 0;
  if (size_ > 1)
    MPI_Allreduce(MPI_IN_PLACE, sharers.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, node_communicator());
  double share = 0;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) share += 1.0 / sharers[core];
  }
  return std::max(1, static_cast<int>(share + 1e-9));
}

void World::broadcast_bytes(std::span<std::byte> bytes, int root) const {
  if (size_ == 1) return;
  in_pieces(bytes, [&](std::byte* piece, int count) {
    mpi::broadcast(mpi::communicator(), chars(piece), count, root);
  });
}

void World::exchange_bytes(const std::vector<std::span<const std::byte>>& outgoing,
                           const MakeRoom& make_room) const {
  const std::span<const std::byte> own = outgoing[rank_];
  std::copy(own.begin(), own.end(), make_room(rank_, own.size()).begin());
  if (size_ == 1) return;
  const mpi::communicator all;
  std::vector<std::size_t> sent_sizes;
  sent_sizes.reserve(outgoing.size());
  for (const auto& bytes : outgoing) sent_sizes.push_back(bytes.size());
  std::vector<std::size_t> sizes;
  mpi::all_to_all(all, sent_sizes, sizes);
  std::vector<mpi::request> requests;
  for (int other = 0; other < size_; ++other) {
    if (other == rank_) continue;
    in_pieces(make_room(other, sizes[other]), [&](std::byte* piece, int count) {
      requests.push_back(all.irecv(other, exchange_tag, chars(piece), count));
    });
    in_pieces(outgoing[other], [&](const std::byte* piece, int count) {
      requests.push_back(all.isend(other, exchange_tag, chars(piece), count));
    });
  }
  for (mpi::request& request : requests) request.wait();
}

void World::send_bytes(std::span<const std::byte> bytes, int destination) const {
  const mpi::communicator all;
  all.send(destination, message_tag, bytes.size());
  in_pieces(bytes, [&](const std::byte* piece, int count) {
    all.send(destination, message_tag, chars(piece), count);
  });
}

void World::receive_bytes(int source, const MakeRoom& make_room) const {
  const mpi::communicator all;
  std::size_t size = 0;
  all.recv(source, message_tag, size);
  in_pieces(make_room(source, size),
            [&](std::byte* piece, int count) { all.recv(source, message_tag, chars(piece), count); });
}

}  // namespace roughcut
