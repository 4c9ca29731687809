#include "ledger.hpp"

#include <mpi.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <fstream>
#include <unordered_map>
#include <vector>

namespace roughcut {
namespace {

using Nanoseconds = std::int64_t;

/// Never steps, yet can be compared between hosts as far as their clocks agreed at the start.
Nanoseconds now() {
  using namespace std::chrono;
  static const auto offset = system_clock::now().time_since_epoch() - steady_clock::now().time_since_epoch();
  return duration_cast<nanoseconds>(steady_clock::now().time_since_epoch() + offset).count();
}

Nanoseconds cpu_time(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

int rank_in(MPI_Comm ranks) {
  int rank = 0;
  PMPI_Comm_rank(ranks, &rank);
  return rank;
}

int others_in(MPI_Comm ranks) {
  int size = 0;
  PMPI_Comm_size(ranks, &size);
  return size - 1;
}

struct Account {
  std::array<char, 72> host{};
  Nanoseconds elapsed = 0;
  Nanoseconds in_mpi = 0;
  /// The part of `in_mpi` before the partners had arrived.
  Nanoseconds waiting = 0;
  /// Of all threads, outside MPI.
  Nanoseconds cpu = 0;
  std::int64_t bytes_sent = 0;
  std::int64_t messages = 0;
  std::int64_t work = 0;
  std::int64_t peak_bytes = 0;
};

class Ledger {
 public:
  void open(int ranks) {
    ranks_ = ranks;
    opened_ = now();
    cpu_in_mpi_ = cpu_time(CLOCK_PROCESS_CPUTIME_ID);
    gethostname(own_.host.data(), own_.host.size() - 1);
  }

  void count_work(std::int64_t work) { own_.work += work; }

  void count_bytes(std::int64_t count, MPI_Datatype type, bool leave_this_rank) {
    int size = 0;
    PMPI_Type_size(type, &size);
    if (!leave_this_rank) return;
    own_.bytes_sent += count * size;
    ++own_.messages;
  }

  template <class Call>
  int communicate(const Call& call) {
    const Nanoseconds start = now();
    const Nanoseconds cpu_before = cpu_time(CLOCK_THREAD_CPUTIME_ID);
    const int status = call();
    cpu_in_mpi_ += cpu_time(CLOCK_THREAD_CPUTIME_ID) - cpu_before;
    own_.in_mpi += now() - start;
    return status;
  }

  template <class Call>
  int await_message(const Call& probe) {
    const Nanoseconds before = own_.in_mpi;
    const int status = communicate(probe);
    own_.waiting += own_.in_mpi - before;
    return status;
  }

  template <class Call>
  int meet(MPI_Comm ranks, const Call& collective) {
    if (ranks != MPI_COMM_WORLD) return communicate(collective);
    const int status = block_in(meetings_.emplace_back(), collective);
    // Every rank reaches this length in the same call, where it had to expect to block anyway.
    if (meetings_.size() >= most_meetings) settle();
    return status;
  }

  template <class Call>
  int start_meeting(MPI_Comm ranks, MPI_Request* request, const Call& collective) {
    const Meeting meeting;
    const int status = communicate(collective);
    if (ranks == MPI_COMM_WORLD) {
      in_flight_[*request] = meetings_.size();
      meetings_.push_back(meeting);
    }
    return status;
  }

  int wait(MPI_Request* request, MPI_Status* status) {
    const auto call = [&] { return PMPI_Wait(request, status); };
    const auto meeting = in_flight_.extract(*request);
    return meeting ? block_in(meetings_[meeting.mapped()], call) : communicate(call);
  }

  int test(MPI_Request* request, int* done, MPI_Status* status) {
    MPI_Request handle = *request;
    const int code = communicate([&] { return PMPI_Test(request, done, status); });
    if (*done != 0) in_flight_.erase(handle);
    return code;
  }

  void gather() {
    if (ranks_ == 1) return accounts_.resize(1);
    settle();
    update_own();
    gathered_at_ = now();
    accounts_.resize(rank_in(MPI_COMM_WORLD) == 0 ? ranks_ : 0);
    communicate([&] {
      return PMPI_Gather(&own_, sizeof own_, MPI_BYTE, accounts_.data(), sizeof own_, MPI_BYTE, 0,
                         MPI_COMM_WORLD);
    });
  }

  std::vector<Account> accounts() {
    std::vector<Account> all = accounts_;
    const Nanoseconds idle = now() - gathered_at_;
    for (Account& account : all) {
      account.elapsed += idle;
      account.in_mpi += idle;
      account.waiting += idle;
    }
    update_own();
    all.at(0) = own_;
    return all;
  }

 private:
  /// This rank's part in a collective call of all ranks.
  struct Meeting {
    Nanoseconds arrived = now();
    Nanoseconds blocked_from = 0;
    Nanoseconds blocked_for = 0;
  };
  static constexpr std::size_t most_meetings = 4096;

  template <class Call>
  int block_in(Meeting& meeting, const Call& call) {
    meeting.blocked_from = now();
    const Nanoseconds before = own_.in_mpi;
    const int status = communicate(call);
    meeting.blocked_for = own_.in_mpi - before;
    return status;
  }

  /// Collective. Finds when the last rank arrived at each meeting. A barrier before each would tell that
  /// too, but would slow what it measures.
  void settle() {
    Meeting& this_one = meetings_.emplace_back();
    std::vector<Nanoseconds> last;
    last.reserve(meetings_.size());
    for (const Meeting& meeting : meetings_) last.push_back(meeting.arrived);
    block_in(this_one, [&] {
      return PMPI_Allreduce(MPI_IN_PLACE, last.data(), static_cast<int>(last.size()), MPI_INT64_T, MPI_MAX,
                            MPI_COMM_WORLD);
    });
    for (std::size_t i = 0; i < last.size(); ++i)
      own_.waiting +=
          std::clamp<Nanoseconds>(last[i] - meetings_[i].blocked_from, 0, meetings_[i].blocked_for);
    meetings_.clear();
    // All ranks have now arrived at those too.
    in_flight_.clear();
  }

  void update_own() {
    // Not getrusage, whose figure starts from that of the process that launched this one.
    own_.peak_bytes = status_bytes("VmHWM:");
    own_.elapsed = now() - opened_;
    own_.cpu = cpu_time(CLOCK_PROCESS_CPUTIME_ID) - cpu_in_mpi_;
  }

  int ranks_ = 1;
  Nanoseconds opened_ = 0;
  /// Starting MPI included.
  Nanoseconds cpu_in_mpi_ = 0;
  Account own_;
  std::vector<Meeting> meetings_;
  std::unordered_map<MPI_Request, std::size_t> in_flight_;
  std::vector<Account> accounts_;
  Nanoseconds gathered_at_ = 0;
};

Ledger ledger;

}  // namespace

std::int64_t status_bytes(const std::string& field) {
  std::ifstream facts("/proc/self/status");
  for (std::string word; facts >> word;) {
    if (std::int64_t kilobytes = 0; word == field && facts >> kilobytes) return kilobytes * 1024;
  }
  return 0;
}

void count_work(std::int64_t pair_attributes) {
  ledger.count_work(pair_attributes);
}

void open_ledger(int ranks) {
  ledger.open(ranks);
}

void gather_ledgers() {
  ledger.gather();
}

Json describe_ranks() {
  const auto seconds = [](Nanoseconds time) { return static_cast<double>(time) / 1e9; };
  Json ranks = Json::array();
  for (const Account& account : ledger.accounts()) {
    ranks.push_back({{"host", account.host.data()},
                     {"compute_seconds", seconds(account.elapsed - account.in_mpi)},
                     {"communication_seconds", seconds(account.in_mpi - account.waiting)},
                     {"waiting_seconds", seconds(account.waiting)},
                     {"cpu_seconds", seconds(account.cpu)},
                     {"bytes_sent", account.bytes_sent},
                     {"messages", account.messages},
                     {"work", account.work},
                     {"peak_bytes", account.peak_bytes}});
  }
  return ranks;
}

// These take the place of MPI's own functions, for Boost.MPI too. A test fails if the program uses another.
#pragma GCC visibility push(default)
extern "C" {

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm ranks) {
  ledger.count_bytes(count, type, rank_in(ranks) == root && others_in(ranks) > 0);
  return ledger.meet(ranks, [&] { return PMPI_Bcast(data, count, type, root, ranks); });
}

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op fold, MPI_Comm ranks) {
  ledger.count_bytes(count, type, others_in(ranks) > 0);
  return ledger.meet(ranks, [&] { return PMPI_Allreduce(from, to, count, type, fold, ranks); });
}

int MPI_Alltoall(const void* from, int count, MPI_Datatype type, void* to, int to_count, MPI_Datatype to_type,
                 MPI_Comm ranks) {
  ledger.count_bytes(std::int64_t{count} * others_in(ranks), type, true);
  return ledger.meet(ranks, [&] { return PMPI_Alltoall(from, count, type, to, to_count, to_type, ranks); });
}

int MPI_Allgather(const void* from, int count, MPI_Datatype type, void* to, int to_count,
                  MPI_Datatype to_type, MPI_Comm ranks) {
  ledger.count_bytes(to_count, to_type, others_in(ranks) > 0);
  return ledger.meet(ranks, [&] { return PMPI_Allgather(from, count, type, to, to_count, to_type, ranks); });
}

int MPI_Allgatherv(const void* from, int count, MPI_Datatype type, void* to, const int* counts,
                   const int* places, MPI_Datatype to_type, MPI_Comm ranks) {
  ledger.count_bytes(counts[rank_in(ranks)], to_type, others_in(ranks) > 0);
  return ledger.meet(ranks,
                     [&] { return PMPI_Allgatherv(from, count, type, to, counts, places, to_type, ranks); });
}

int MPI_Comm_split_type(MPI_Comm ranks, int by, int key, MPI_Info hints, MPI_Comm* part) {
  return ledger.meet(ranks, [&] { return PMPI_Comm_split_type(ranks, by, key, hints, part); });
}

int MPI_Comm_split(MPI_Comm ranks, int group, int key, MPI_Comm* part) {
  return ledger.meet(ranks, [&] { return PMPI_Comm_split(ranks, group, key, part); });
}

int MPI_Iallreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op fold, MPI_Comm ranks,
                   MPI_Request* request) {
  ledger.count_bytes(count, type, others_in(ranks) > 0);
  return ledger.start_meeting(ranks, request,
                              [&] { return PMPI_Iallreduce(from, to, count, type, fold, ranks, request); });
}

int MPI_Ireduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op fold, int root,
                MPI_Comm ranks, MPI_Request* request) {
  ledger.count_bytes(count, type, rank_in(ranks) != root);
  return ledger.start_meeting(
      ranks, request, [&] { return PMPI_Ireduce(from, to, count, type, fold, root, ranks, request); });
}

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks) {
  ledger.count_bytes(count, type, rank_in(ranks) != to);
  return ledger.communicate([&] { return PMPI_Send(data, count, type, to, tag, ranks); });
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  ledger.count_bytes(count, type, rank_in(ranks) != to);
  return ledger.communicate([&] { return PMPI_Isend(data, count, type, to, tag, ranks, request); });
}

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
             MPI_Status* status) {
  ledger.await_message([&] { return PMPI_Probe(from, tag, ranks, MPI_STATUS_IGNORE); });
  return ledger.communicate([&] { return PMPI_Recv(data, count, type, from, tag, ranks, status); });
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  return ledger.communicate([&] { return PMPI_Irecv(data, count, type, from, tag, ranks, request); });
}

int MPI_Mprobe(int from, int tag, MPI_Comm ranks, MPI_Message* message, MPI_Status* status) {
  return ledger.await_message([&] { return PMPI_Mprobe(from, tag, ranks, message, status); });
}

int MPI_Mrecv(void* data, int count, MPI_Datatype type, MPI_Message* message, MPI_Status* status) {
  return ledger.communicate([&] { return PMPI_Mrecv(data, count, type, message, status); });
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  return ledger.wait(request, status);
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  return ledger.test(request, done, status);
}

/// Boost's, for its own messages. Collective requests must go through MPI_Wait.
int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  return ledger.communicate([&] { return PMPI_Waitall(count, requests, statuses); });
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace roughcut
