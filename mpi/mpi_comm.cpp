#include "mpi_comm.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <boost/mpi/collectives.hpp>
#include <boost/mpi/nonblocking.hpp>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <random>

#include "parallel/layout.hpp"

namespace roughcut {
namespace {

namespace mpi = boost::mpi;

constexpr int exchange_tag = 1;
constexpr int message_tag = 2;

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

MPI_Op operation_of(Comm::Fold how) {
  return std::array{MPI_SUM, MPI_MAX, MPI_MIN, MPI_BOR}.at(static_cast<std::size_t>(how));
}

struct Requests : Transfer {
  std::vector<MPI_Request> requests;

  void wait() override {
    for (MPI_Request& request : requests) {
      if (request != MPI_REQUEST_NULL) MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
  }
  void poll() override {
    int done = 0;
    for (MPI_Request& request : requests) {
      if (request != MPI_REQUEST_NULL) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
  }
};

}  // namespace

MpiComm::MpiComm(MPI_Comm ranks) : MpiComm(mpi::communicator(ranks, mpi::comm_attach)) {}

MpiComm::MpiComm(const mpi::communicator& ranks) : Comm(ranks.rank(), ranks.size()), all_(ranks) {}

std::unique_ptr<Comm> MpiComm::split(int group) const {
  return std::make_unique<MpiComm>(all_.split(group));
}

std::unique_ptr<Comm> MpiComm::split_by_node() const {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  return std::make_unique<MpiComm>(mpi::communicator(node, mpi::comm_take_ownership));
}

// Not an MPI window: freeing one is collective, so a rank that fails alone would hang on its way out.
std::shared_ptr<void> MpiComm::shared_memory(std::size_t bytes) const {
  std::string name = fmt::format("/roughcut-{}-{}", getpid(), std::random_device()());
  // MPI's own buffers lie there too, and must have room to grow.
  const bool creates = is_coordinator() && bytes <= shareable_bytes() / 2;
  int file = creates ? shm_open(name.c_str(), O_RDWR | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR) : -1;
  if (file < 0) name.clear();
  broadcast(name);
  if (!is_coordinator()) file = shm_open(name.c_str(), O_RDWR, 0);
  barrier();
  // Nameless before it has any pages, so a killed job leaves none behind.
  if (is_coordinator()) shm_unlink(name.c_str());
  // Pages are claimed now, since a write that finds no room is fatal.
  const RowRun own(bytes, rank(), size());
  const bool has_pages = own.size == 0 || posix_fallocate(file, static_cast<off_t>(own.first),
                                                          static_cast<off_t>(own.size)) == 0;
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  std::shared_ptr<void> memory;
  if (start != MAP_FAILED) memory.reset(start, [bytes](void* mapped) { munmap(mapped, bytes); });
  std::int64_t works = memory && has_pages ? 1 : 0;
  min({&works, 1});
  return works != 0 ? memory : nullptr;
}

std::uint64_t MpiComm::shareable_bytes() const {
  rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  std::error_code fault;
  const std::uintmax_t free = std::filesystem::space("/dev/shm", fault).available;
  return fault ? 0 : std::min<std::uint64_t>(free, addresses.rlim_cur);
}

void MpiComm::fold(std::span<std::int64_t> values, Fold how) const {
  if (size() == 1) return;
  in_pieces(values, [&](std::int64_t* piece, int count) {
    MPI_Allreduce(MPI_IN_PLACE, piece, count, MPI_INT64_T, operation_of(how), all_);
  });
}

std::unique_ptr<Transfer> MpiComm::start_fold(std::span<std::int64_t> values, Fold how,
                                              std::optional<int> root) const {
  auto transfer = std::make_unique<Requests>();
  if (size() == 1) return transfer;
  in_pieces(values, [&](std::int64_t* piece, int count) {
    MPI_Request* request = &transfer->requests.emplace_back();
    if (!root) {
      MPI_Iallreduce(MPI_IN_PLACE, piece, count, MPI_INT64_T, operation_of(how), all_, request);
    } else {
      const bool is_root = root == rank();
      MPI_Ireduce(is_root ? MPI_IN_PLACE : piece, is_root ? piece : nullptr, count, MPI_INT64_T,
                  operation_of(how), *root, all_, request);
    }
  });
  return transfer;
}

void MpiComm::gather_bytes(std::span<const std::byte> own, const MakeRoom& make_room) const {
  std::vector<std::size_t> sizes;
  mpi::all_gather(all_, own.size(), sizes);
  // In units so large that MPI's int can count those of all ranks.
  const std::size_t unit = 1 + (std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) >> 30);
  std::vector<int> counts;
  std::vector<int> starts{0};
  for (const std::size_t bytes : sizes) {
    counts.push_back(static_cast<int>((bytes + unit - 1) / unit));
    starts.push_back(starts.back() + counts.back());
  }
  std::vector<std::byte> everything(unit * starts.back());
  std::copy(own.begin(), own.end(), everything.data() + unit * starts[rank()]);
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(unit), MPI_BYTE, &type);
  MPI_Type_commit(&type);
  MPI_Allgatherv(MPI_IN_PLACE, 0, type, everything.data(), counts.data(), starts.data(), type, all_);
  MPI_Type_free(&type);
  for (int other = 0; other < size(); ++other)
    std::copy_n(everything.data() + unit * starts[other], sizes[other],
                make_room(other, sizes[other]).begin());
}

void MpiComm::broadcast_bytes(std::span<std::byte> bytes, int root) const {
  if (size() == 1) return;
  in_pieces(bytes, [&](std::byte* piece, int count) { mpi::broadcast(all_, chars(piece), count, root); });
}

void MpiComm::exchange_bytes(const std::vector<std::span<const std::byte>>& outgoing,
                             const MakeRoom& make_room) const {
  if (size() == 1) return;
  std::vector<std::size_t> sent_sizes;
  sent_sizes.reserve(outgoing.size());
  for (const auto& bytes : outgoing) sent_sizes.push_back(bytes.size());
  std::vector<std::size_t> sizes;
  mpi::all_to_all(all_, sent_sizes, sizes);
  std::vector<mpi::request> requests;
  for (int other = 0; other < size(); ++other) {
    if (other == rank()) continue;
    in_pieces(make_room(other, sizes[other]), [&](std::byte* piece, int count) {
      requests.push_back(all_.irecv(other, exchange_tag, chars(piece), count));
    });
    in_pieces(outgoing[other], [&](const std::byte* piece, int count) {
      requests.push_back(all_.isend(other, exchange_tag, chars(piece), count));
    });
  }
  for (mpi::request& request : requests) request.wait();
}

void MpiComm::send_bytes(std::span<const std::byte> bytes, int destination) const {
  all_.send(destination, message_tag, bytes.size());
  in_pieces(bytes, [&](const std::byte* piece, int count) {
    all_.send(destination, message_tag, chars(piece), count);
  });
}

void MpiComm::receive_bytes(int source, const MakeRoom& make_room) const {
  std::size_t bytes = 0;
  all_.recv(source, message_tag, bytes);
  in_pieces(make_room(source, bytes),
            [&](std::byte* piece, int count) { all_.recv(source, message_tag, chars(piece), count); });
}

}  // namespace roughcut
