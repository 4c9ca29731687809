#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "random.hpp"

namespace roughcut {

/// Both lists ascend.
struct Split {
  std::vector<std::uint32_t> training;
  std::vector<std::uint32_t> test;
};

/// Deals whole groups to `folds` test sets, keeping each class's rows as even as the groups allow. Classes
/// and groups are coded from 0, and there must be at least as many groups as folds.
std::vector<Split> stratified_folds(std::span<const std::int32_t> classes,
                                    std::span<const std::int32_t> groups, std::size_t folds, Random random);

/// Replaces about this share of the cells by those of random rows: with `must_differ`, by another value.
/// Under one `random`, a larger share corrupts the same cells and more.
void corrupt(std::span<double> cells, double share, bool must_differ, Random random);

}  // namespace roughcut
