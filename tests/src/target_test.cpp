#include <gtest/gtest.h>

#include <set>

#include "random.hpp"
#include "table/ranking.hpp"
#include "table/target.hpp"

namespace roughcut {
namespace {

TEST(Target, ClassesAreThoseThatASortFinds) {
  Random random(1);
  for (int table = 0; table < 200; ++table) {
    const std::size_t kinds = 2 + random.below(40);
    const double step = std::array{1.0, -1.0, 64.0, 0.5}[random.below(4)];
    Column column{"y"};
    for (int row = 0; row < 300; ++row)
      column.values.push_back(step * (static_cast<double>(random.below(kinds)) - 1));
    const bool are_classes = step != 0.5 && std::set(column.values.begin(), column.values.end()).size() <= 32;
    EXPECT_EQ(make_target(column, std::nullopt, 4).type,
              are_classes ? TargetType::classes : TargetType::continuous);
    EXPECT_EQ(make_target(column, TargetType::classes, 4).classes, code_values(column.values));
  }
}

}  // namespace
}  // namespace roughcut
