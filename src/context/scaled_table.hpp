#pragma once

#include <optional>
#include <utility>

#include "context/context.hpp"
#include "context/scale.hpp"
#include "table/table.hpp"

namespace roughcut::formal {

/// A context, and all that is needed to scale further rows and columns of its table in the same way.
struct ScaledTable {
  struct Attribute {
    std::string name;
    std::size_t scale;
    /// A code of the scale that no attribute has was dropped, and stays so.
    std::size_t code;
  };

  Context context;
  std::vector<Attribute> attributes;
  std::vector<Scale> scales;
  /// Its codes are the context's classes.
  std::optional<Scale> target;
  int bins = 5;
  bool fill_gaps = false;

  /// The table's rows include those that are no object, such as rows with no target value.
  std::size_t rows = 0;
  /// Each object's row, ascending from 0.
  std::vector<std::uint32_t> object_rows;
  /// A name for each row, or none; and the column that they came from.
  std::vector<std::string> row_names;
  std::string names_column;
  /// Column and reason.
  std::vector<std::pair<std::string, std::string>> left_out;

  std::vector<std::string> attribute_names() const;
  /// Throws a `bad_data` Error if two columns or two attributes have one name.
  void check_names() const;

  // These are collective. They use up the cells of the `source`'s columns at `places`, each on its owner.

  /// Appends the attributes of columns that have a cell for each row.
  void add_columns(const Comm& comm, Table& source, const std::vector<int>& places);
  /// `kept` ascends. A column that loses all of its attributes is left out from then on.
  void keep_attributes(const Comm& comm, std::span<const std::uint32_t> kept);
  /// Removes rows, renumbering the rest, and returns the objects that stay.
  std::vector<std::uint32_t> drop_rows(const Comm& comm, const std::vector<bool>& is_dropped);
  /// Appends rows, given a column for each scale. Those with no target value become no object.
  void add_rows(const Comm& comm, Table& source, const std::vector<int>& places,
                std::optional<Column> target_column);

 private:
  BitMatrix scale_cells(const Comm& comm, Table& source, const std::vector<int>& places,
                        std::span<const std::uint32_t> used_rows, std::size_t first_scale,
                        std::vector<Bits> earlier);
};

}  // namespace roughcut::formal
