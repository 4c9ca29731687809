#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "table/column.hpp"

namespace roughcut {

enum class Likeness { mixed, dense, churn };
enum class ColumnRole { relevant, redundant, noise, near_identifier };

struct Recipe {
  Likeness like = Likeness::mixed;
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// These two are upper limits; a narrow table has fewer.
  std::size_t relevant = 5;
  std::size_t redundant = 2;
  /// 0 for a continuous target.
  std::size_t classes = 2;
  std::uint64_t seed = 1;
};

struct PlannedColumn {
  std::string name;
  ColumnRole role = ColumnRole::noise;
  ColumnType type = ColumnType::numeric;
  /// How many values it can take, or 0 for any number.
  std::size_t levels = 0;
  /// Above 1, low values are the more common.
  double skew = 1;
  double gap_share = 0;
  /// Columns of one block have their gaps in the same rows.
  std::size_t gap_block = 0;
  /// The column that a redundant one repeats, in four rows out of five.
  std::size_t source = 0;
};

/// Seeded tables in which the target is a noisy sum of known columns. Each row depends on its number alone.
class Generator {
 public:
  explicit Generator(const Recipe& recipe);

  const std::vector<PlannedColumn>& columns() const { return columns_; }
  /// Fills one cell for each column and then the target. Categories and classes come as codes.
  void fill_row(std::size_t row, std::span<double> cells) const;

 private:
  Recipe recipe_;
  std::vector<PlannedColumn> columns_;
};

}  // namespace roughcut
