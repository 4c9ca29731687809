#include <gtest/gtest.h>

#include "mpi/test_world.hpp"

namespace roughcut {

const World& test_world() {
  static const World world;
  return world;
}

}  // namespace roughcut

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const roughcut::World& world = roughcut::test_world();
  std::int64_t failed = RUN_ALL_TESTS();
  world.max({&failed, 1});
  return static_cast<int>(failed);
}
