#include <gtest/gtest.h>
#include <mpi.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <chrono>
#include <thread>

#include "error.hpp"
#include "ledger.hpp"
#include "mpi/test_world.hpp"

namespace roughcut {
namespace {

TEST(World, AllRanksThrowTheErrorOfTheLastAlone) {
  const World& world = test_world();
  try {
    world.together([&] {
      if (world.rank() == world.size() - 1) throw Error(ExitCode::bad_data, "from the last");
    });
    ADD_FAILURE() << "no error on rank " << world.rank();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ExitCode::bad_data);
    EXPECT_STREQ(error.what(), "from the last");
  }
}

TEST(World, ExchangeDeliversEachRanksShareEvenIfEmpty) {
  const World& world = test_world();
  std::vector<std::vector<int>> outgoing(world.size());
  for (int other = 0; other < world.size(); ++other) outgoing[other].assign(other, world.rank());
  const auto incoming = world.exchange(outgoing);
  for (int other = 0; other < world.size(); ++other) {
    EXPECT_EQ(incoming[other], std::vector<int>(world.rank(), other));
  }
}

TEST(World, ABroadcastColumnKeepsItsBits) {
  const World& world = test_world();
  for (const double odd_one : {missing_cell, 127.0, 128.0, -127.0, -128.0, -0.0, 0.5}) {
    const std::vector<double> values{0, 1, -1, odd_one};
    Column column;
    if (world.rank() == world.size() - 1) column.values = values;
    world.broadcast(column, world.size() - 1);
    EXPECT_EQ(column.values.size(), values.size());
    for (std::size_t row = 0; row < std::min(column.values.size(), values.size()); ++row)
      EXPECT_EQ(std::bit_cast<std::uint64_t>(column.values[row]), std::bit_cast<std::uint64_t>(values[row]));
  }
}

/// On the coordinator, how much `work` adds to each rank's figure.
std::vector<double> booked(const char* figure, const std::function<void()>& work) {
  Json before;
  std::vector<double> added;
  test_world().on_coordinator([&] { before = describe_ranks(); });
  work();
  test_world().on_coordinator([&] {
    for (const Json& rank : describe_ranks())
      added.push_back(rank[figure].get<double>() - before[added.size()][figure].get<double>());
  });
  return added;
}

TEST(Ledger, CountsEachRanksWorkAndBytes) {
  const World& world = test_world();
  const auto work = booked("work", [&] { count_work(100 + world.rank()); });
  for (std::size_t rank = 0; rank < work.size(); ++rank) EXPECT_EQ(work[rank], 100 + rank);

  const auto overhead = booked("bytes_sent", [] {});
  const auto sent = booked("bytes_sent", [&] {
    std::vector<std::int64_t> values(1000);
    world.sum(values);
    world.broadcast_value(std::array<char, 50>{}, world.size() - 1);
  });
  for (std::size_t rank = 0; rank < sent.size(); ++rank)
    EXPECT_EQ(sent[rank] - overhead[rank], world.size() == 1 ? 0 : 8000 + (rank + 1 == sent.size() ? 50 : 0));
}

TEST(Ledger, TimeBeforeALateRankArrivesIsWaiting) {
  const World& world = test_world();
  if (world.size() == 1) GTEST_SKIP() << "one rank waits for nobody";
  std::int64_t value = 0;
  const std::vector<std::function<void()>> meetings{[&] {
                                                      world.sum({&value, 1});
                                                    },
                                                    [&] {
                                                      MPI_Request request = MPI_REQUEST_NULL;
                                                      MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T,
                                                                     MPI_SUM, MPI_COMM_WORLD, &request);
                                                      MPI_Wait(&request, MPI_STATUS_IGNORE);
                                                    },
                                                    [&] {
                                                      if (world.rank() == 0) world.receive<int>(1);
                                                      if (world.rank() == 1) world.send(std::vector{1}, 0);
                                                    }};
  for (const auto& meet : meetings) {
    const auto waited = booked("waiting_seconds", [&] {
      // Rank 1's delay starts only when rank 0 is on its way to the meeting, however busy the machine is.
      if (world.rank() == 0) world.send(std::vector<int>{}, 1);
      if (world.rank() == 1) {
        world.receive<int>(0);
        std::this_thread::sleep_for(std::chrono::milliseconds(400));
      }
      meet();
    });
    if (world.is_coordinator()) {
      EXPECT_GT(waited[0], 0.1);
    }
  }
}

}  // namespace
}  // namespace roughcut
