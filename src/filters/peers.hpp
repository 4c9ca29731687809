#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crisp/coded_table.hpp"
#include "search/journal.hpp"

namespace roughcut {

/// Those who hold the table's other rows. Each has one run of them, and all make the same calls in the same
/// order. Only whole numbers are traded, so results cannot depend on how the rows are shared out.
class Peers {
 public:
  virtual ~Peers() = default;

  std::size_t count = 1;
  std::size_t whole_rows = 0;
  /// The run of rows held here.
  std::size_t first_row = 0;
  std::size_t own_rows = 0;
  /// Runs every loop that may be long.
  Journal* journal = &Journal::plain();

  virtual void sum(std::span<std::uint32_t> values) const = 0;
  virtual void sum(std::span<std::int64_t> values) const = 0;
  /// Everyone's values, end to end.
  virtual std::vector<std::uint64_t> gather(const std::vector<std::uint64_t>& values) const = 0;
  /// Trades rows so that each class is whole in one place.
  virtual CodedTable deal_by_class(CodedTable own) const = 0;
};

}  // namespace roughcut
