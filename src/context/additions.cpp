#include "context/additions.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "context/columns.hpp"
#include "error.hpp"
#include "table/cleaning.hpp"
#include "table/column_names.hpp"
#include "text/words.hpp"

namespace roughcut::formal {
namespace {

using Texts = std::vector<std::string>;

/// One of an update's tables, whose columns are found by name.
class Addition {
 public:
  /// Collective.
  Addition(const Comm& comm, Table given) : table(std::move(given)), comm_(comm) {
    make_dense(comm, table);
    for (const Column& column : table.columns) places_.emplace(column.name, places_.size());
  }

  bool has(const std::string& column) const { return places_.contains(column); }
  int place_of(const std::string& column) const { return places_.at(column); }
  Column take(const std::string& column) { return take_column(comm_, table, place_of(column)); }

  /// The names that it gives its rows in the way that the stored ones were given, if any.
  Texts row_names(const ScaledTable& stored) const {
    if (stored.names_column.empty()) return table.row_names;
    return has(stored.names_column) ? cell_texts(comm_, table, place_of(stored.names_column)) : Texts();
  }

  Table table;

 private:
  const Comm& comm_;
  std::unordered_map<std::string, int> places_;
};

std::vector<const Scale*> stored_scales(const ScaledTable& table, bool just_target) {
  std::vector<const Scale*> scales;
  if (table.target) scales.push_back(&*table.target);
  for (const Scale& scale : table.scales) {
    if (!just_target) scales.push_back(&scale);
  }
  return scales;
}

/// The columns that the lists name. They may name those of the other table as well.
std::unordered_set<std::string> named_by(const UpdateConfig& config, const ColumnList& lists,
                                         const std::string& option, const Addition& addition) {
  const Texts names = addition.table.names();
  const ColumnNames columns(names);
  const bool two_files = config.add_attributes && config.add_rows;
  std::unordered_set<std::string> named;
  for (const std::string& word : columns.items(lists)) {
    named.insert(two_files ? word : names[columns.find(word, "--" + option)]);
  }
  return named;
}

void check_names_line_up(const Addition& addition, const ScaledTable& table) {
  const Texts names = addition.row_names(table);
  for (std::size_t row = 0; row < std::min(names.size(), table.row_names.size()); ++row) {
    if (table.row_names[row].empty() || names[row] == table.row_names[row]) continue;
    throw Error(
        ExitCode::bad_data,
        "{} does not line up with the stored context: its row {} is '{}', and not '{}'; --by-position "
        "takes the rows as they come",
        addition.table.name, row + 1, names[row], table.row_names[row]);
  }
}

void check_classes_line_up(Addition& addition, const ScaledTable& table, Scale target) {
  Column column = addition.take(target.column);
  keep_rows(column, table.object_rows);
  const std::vector<std::int32_t> classes = code_cells(target, column);
  const auto differing = std::mismatch(classes.begin(), classes.end(), table.context.classes.begin()).first;
  if (differing != classes.end()) {
    throw Error(ExitCode::bad_data,
                "{} does not line up with the stored context: its row {} has another '{}'",
                addition.table.name, table.object_rows[differing - classes.begin()] + 1, target.column);
  }
}

}  // namespace

void add_attributes(const Comm& comm, const UpdateConfig& config, ScaledTable& table) {
  Addition addition(comm, config.add_attributes(stored_scales(table, true)));
  if (addition.table.rows != table.rows) {
    throw Error(
        ExitCode::bad_data,
        "{} does not line up with the stored context: it has {}, and needs one for each of the {} stored",
        addition.table.name, counted(addition.table.rows, "row"), table.rows);
  }
  if (!config.by_position) check_names_line_up(addition, table);
  const auto ignored = named_by(config, config.ignore, "ignore", addition);
  const auto kept = named_by(config, config.keep, "keep", addition);
  const std::vector<bool> identifiers = columns_where(comm, addition.table, is_identifier);
  std::unordered_set<std::string> in_context;
  for (const Scale& scale : table.scales) in_context.insert(scale.column);

  std::vector<int> added;
  for (const std::string& name : addition.table.names()) {
    const bool is_target = table.target && name == table.target->column;
    if (ignored.contains(name)) {
      if (!is_target && !in_context.contains(name)) table.left_out.emplace_back(name, "ignored");
    } else if (is_target) {
      check_classes_line_up(addition, table, *table.target);
    } else if (name == table.names_column && !kept.contains(name)) {
      continue;
    } else if (identifiers[addition.place_of(name)] && !kept.contains(name) && !in_context.contains(name)) {
      table.left_out.emplace_back(name, "identifier");
    } else {
      added.push_back(addition.place_of(name));
    }
  }
  table.bins = config.bins.value_or(table.bins);
  table.add_columns(comm, addition.table, added);
}

void add_rows(const Comm& comm, const UpdateConfig& config, ScaledTable& table) {
  Addition addition(comm, config.add_rows(stored_scales(table, false)));
  std::unordered_set<std::string> known = named_by(config, config.ignore, "ignore", addition);
  for (const auto& [column, reason] : table.left_out) known.insert(column);
  const auto need = [&](const std::string& column) {
    if (!addition.has(column))
      throw Error(ExitCode::bad_data, "{} lacks the stored context's column '{}'", addition.table.name,
                  column);
    known.insert(column);
  };
  for (const Scale& scale : table.scales) need(scale.column);
  if (table.target) need(table.target->column);
  for (const Column& column : addition.table.columns) {
    if (known.contains(column.name)) continue;
    throw Error(ExitCode::bad_data,
                "{} has a column '{}' that the stored context lacks; --add-attributes gives it to the stored "
                "rows, and --ignore passes over it",
                addition.table.name, column.name);
  }

  const Texts names = addition.row_names(table);
  std::vector<int> places;
  places.reserve(table.scales.size());
  for (const Scale& scale : table.scales) places.push_back(addition.place_of(scale.column));
  table.add_rows(comm, addition.table, places,
                 table.target ? std::optional(addition.take(table.target->column)) : std::nullopt);
  if (!table.row_names.empty()) {
    table.row_names.insert(table.row_names.end(), names.begin(), names.end());
    table.row_names.resize(table.rows);
  }
}

}  // namespace roughcut::formal
