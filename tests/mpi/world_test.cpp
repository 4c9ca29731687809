#include <gtest/gtest.h>

#include "error.hpp"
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

}  // namespace
}  // namespace roughcut
