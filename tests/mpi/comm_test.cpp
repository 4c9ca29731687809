#include <gtest/gtest.h>
#include <mpi.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <chrono>
#include <thread>

#include "error.hpp"
#include "ledger.hpp"
#include "parallel/layout.hpp"
#include "src/engines/test_comm.hpp"
#include "table/table.hpp"

namespace roughcut {
namespace {

TEST(Comm, AllRanksThrowTheErrorOfTheLastAlone) {
  const Comm& comm = test_comm();
  try {
    comm.together([&] {
      if (comm.rank() == comm.size() - 1) throw Error(ExitCode::bad_data, "from the last");
    });
    ADD_FAILURE() << "no error on rank " << comm.rank();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ExitCode::bad_data);
    EXPECT_STREQ(error.what(), "from the last");
  }
}

TEST(Comm, ExchangeDeliversEachRanksShareEvenIfEmpty) {
  const Comm& comm = test_comm();
  std::vector<std::vector<int>> outgoing(comm.size());
  for (int other = 0; other < comm.size(); ++other) outgoing[other].assign(other, comm.rank());
  const auto incoming = comm.exchange(outgoing);
  for (int other = 0; other < comm.size(); ++other) {
    EXPECT_EQ(incoming[other], std::vector<int>(comm.rank(), other));
  }
}

TEST(Comm, ABroadcastColumnKeepsItsBits) {
  const Comm& comm = test_comm();
  for (const double odd_one : {missing_cell, 127.0, 128.0, -127.0, -128.0, -0.0, 0.5}) {
    const std::vector<double> values{0, 1, -1, odd_one};
    Column column;
    if (comm.rank() == comm.size() - 1) column.values = values;
    broadcast(comm, column, comm.size() - 1);
    EXPECT_EQ(column.values.size(), values.size());
    for (std::size_t row = 0; row < std::min(column.values.size(), values.size()); ++row)
      EXPECT_EQ(std::bit_cast<std::uint64_t>(column.values[row]), std::bit_cast<std::uint64_t>(values[row]));
  }
}

TEST(Comm, TextsReachEveryRank) {
  const Comm& comm = test_comm();
  const auto texts_of = [](int rank) {
    return std::vector<std::string>(rank, std::string(5 * rank, '\0') + "end");
  };
  const auto all = comm.all_gather(texts_of(comm.rank()));
  for (int rank = 0; rank < comm.size(); ++rank) EXPECT_EQ(all[rank], texts_of(rank));
  std::vector<std::string> texts = texts_of(comm.rank());
  comm.broadcast(texts, comm.size() - 1);
  EXPECT_EQ(texts, texts_of(comm.size() - 1));
}

TEST(Comm, APartWorksAmongItsOwnRanks) {
  const Comm& comm = test_comm();
  const std::unique_ptr<Comm> part = comm.split(comm.rank() % 2);
  std::vector<int> expected;
  for (int rank = comm.rank() % 2; rank < comm.size(); rank += 2) expected.push_back(rank);
  EXPECT_EQ(joined(part->all_gather(std::vector{comm.rank()})), expected);
  EXPECT_EQ(part->rank(), comm.rank() / 2);
}

TEST(Layout, WholeColumnsBecomeRunsOfRows) {
  const Comm& comm = test_comm();
  for (const std::size_t rows : {1, 5, 64}) {
    const Layout layout = Layout::in_runs(rows, comm.size());
    const RowRun own(rows, comm.rank(), comm.size());
    const auto give = [&](std::size_t column, std::vector<std::vector<std::size_t>>& parcels) {
      if (static_cast<int>(column % comm.size()) != comm.rank()) return false;
      layout.deal(parcels, [&](Row row) { return 100 * column + row; });
      return true;
    };
    std::size_t taken = 0;
    redistribute<std::size_t>(comm, 7, 3, give,
                              [&](std::size_t column, const std::vector<std::size_t>& cells) {
                                std::vector<std::size_t> expected(own.size);
                                std::iota(expected.begin(), expected.end(), 100 * column + own.first);
                                EXPECT_EQ(cells, expected);
                                EXPECT_EQ(column, taken++);
                              });
    EXPECT_EQ(taken, 7);
  }
}

/// On the coordinator, how much `work` adds to each rank's figure.
std::vector<double> booked(const char* figure, const std::function<void()>& work) {
  Json before;
  std::vector<double> added;
  gather_ledgers();
  test_comm().on_coordinator([&] { before = describe_ranks(); });
  work();
  gather_ledgers();
  test_comm().on_coordinator([&] {
    for (const Json& rank : describe_ranks())
      added.push_back(rank[figure].get<double>() - before[added.size()][figure].get<double>());
  });
  return added;
}

TEST(Ledger, CountsEachRanksWorkAndBytes) {
  const Comm& comm = test_comm();
  const auto work = booked("work", [&] { count_work(100 + comm.rank()); });
  for (std::size_t rank = 0; rank < work.size(); ++rank) EXPECT_EQ(work[rank], 100 + rank);

  const auto overhead = booked("bytes_sent", [] {});
  const auto sent = booked("bytes_sent", [&] {
    std::vector<std::int64_t> values(1000);
    comm.sum(values);
    comm.broadcast_value(std::array<char, 50>{}, comm.size() - 1);
  });
  for (std::size_t rank = 0; rank < sent.size(); ++rank)
    EXPECT_EQ(sent[rank] - overhead[rank], comm.size() == 1 ? 0 : 8000 + (rank + 1 == sent.size() ? 50 : 0));
}

TEST(Ledger, TimeBeforeALateRankArrivesIsWaiting) {
  const Comm& comm = test_comm();
  if (comm.size() == 1) GTEST_SKIP() << "one rank waits for nobody";
  std::int64_t value = 0;
  const std::vector<std::function<void()>> meetings{[&] {
                                                      comm.sum({&value, 1});
                                                    },
                                                    [&] {
                                                      MPI_Request request = MPI_REQUEST_NULL;
                                                      MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T,
                                                                     MPI_SUM, MPI_COMM_WORLD, &request);
                                                      MPI_Wait(&request, MPI_STATUS_IGNORE);
                                                    },
                                                    [&] {
                                                      if (comm.rank() == 0) comm.receive<std::vector<int>>(1);
                                                      if (comm.rank() == 1) comm.send(std::vector{1}, 0);
                                                    }};
  for (const auto& meet : meetings) {
    const auto waited = booked("waiting_seconds", [&] {
      // Rank 1's delay starts only when rank 0 is on its way to the meeting, however busy the machine is.
      if (comm.rank() == 0) comm.send(std::vector<int>{}, 1);
      if (comm.rank() == 1) {
        comm.receive<std::vector<int>>(0);
        std::this_thread::sleep_for(std::chrono::milliseconds(400));
      }
      meet();
    });
    if (comm.is_coordinator()) {
      EXPECT_GT(waited[0], 0.1);
    }
  }
}

}  // namespace
}  // namespace roughcut
