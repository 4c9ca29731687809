#pragma once

#include <functional>
#include <vector>

#include "crisp/coded_table.hpp"

/// Reducts of a consistent table, such as `consistent_form` makes.
namespace roughcut {

/// Of attributes that tell all classes apart, those that they could not do without. Of all, that is the core.
std::vector<int> needed_attributes(const CodedTable& table, const std::vector<int>& attributes);

/// One reduct by conditional entropy, in order of choice.
std::vector<int> greedy_reduct(const CodedTable& table);

struct AllReducts {
  enum class End { complete, too_many, interrupted };

  /// Shortest first, and then by their attributes, which ascend.
  std::vector<std::vector<int>> reducts;
  /// Exact even if the list is not complete.
  std::vector<int> core;
  End end = End::complete;
};

/// Up to `most` reducts: the minimal hitting sets of the discernibility matrix, which is never built.
/// `go_on` is asked at every step, with an estimate of the share done.
AllReducts all_reducts(const CodedTable& table, std::size_t most, const std::function<bool(double)>& go_on);

}  // namespace roughcut
