#include "context/additions.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "context/columns.hpp"
#include "error.hpp"
#include "load/later_table.hpp"
#include "options/column_names.hpp"
#include "table/cleaning.hpp"
#include "text/words.hpp"

namespace roughcut::formal {
namespace {

using Texts = std::vector<std::string>;

/// One of an update's files, read.
class Addition {
 public:
  /// Collective. The columns of `scales` keep their kind: text is read as text, even if this file has only
  /// numbers there, and numbers with a unit as numbers.
  Addition(Job& job, const std::string& option, const Texts& gap_marks,
           const std::vector<const Scale*>& scales)
      : path(job.options.text(option)), world_(job.world), options_(job.options), gap_marks_(gap_marks) {
    job.end_phase("scale");
    for (const Scale* scale : scales) {
      known_columns_.push_back(scale->column);
      if (!scale->is_text) held_numbers_.push_back(scale->column);
    }
    load(job, {});
    Texts misread;
    for (const Scale* scale : scales) {
      if (scale->is_text && has(scale->column) &&
          loaded.table.columns[place_of(scale->column)].type == ColumnType::numeric)
        misread.push_back(scale->column);
    }
    if (!misread.empty()) {
      if (!world_.broadcast_value(std::filesystem::is_regular_file(path))) {
        throw Error(ExitCode::bad_data,
                    "'{0}' held text, and a stream cannot be read again; give --categorical '{0}'",
                    misread.front());
      }
      // Naming columns replaces the stored --categorical.
      for (const std::string& column : options_.list("categorical")) {
        if (has(column)) misread.push_back(column);
      }
      load(job, misread);
    }
    job.end_phase("read");
  }

  bool has(const std::string& column) const { return places_.contains(column); }
  std::size_t place_of(const std::string& column) const { return places_.at(column); }
  std::size_t rows() const { return loaded.table.rows; }
  Column take(const std::string& column) { return take_column(world_, loaded.table, place_of(column)); }
  /// The scale's column, spelled as the scale knows it.
  Column take(const Scale& scale) {
    Column column = take(scale.column);
    match_spellings(options_, scale.labels, column);
    return column;
  }

  /// The names that the file gives its rows in the way that the table's were given, if any.
  Texts row_names(const ScaledTable& table) const {
    if (table.names_column.empty()) return loaded.row_names;
    return has(table.names_column) ? cell_texts(world_, loaded.table, place_of(table.names_column)) : Texts();
  }

  std::string path;
  LoadedTable loaded;

 private:
  void load(Job& job, const Texts& as_text) {
    const OptionGroup reading = reading_options();
    Texts words;
    for (const OptionSpec& spec : reading.options) {
      for (const std::string& value : job.options.given(spec.name) ? job.options.all(spec.name) : Texts()) {
        words.push_back("--" + spec.name);
        if (!spec.value.empty()) words.push_back(value);
      }
    }
    for (const std::string& column : as_text) words.push_back("--categorical=" + column);
    for (const std::string& marks : gap_marks_) words.push_back("--na-also=" + marks);
    Options options({reading}, words);
    carry_over(job.options.effective(), options);
    loaded = {};
    std::swap(job.options, options);
    loaded = load_later_table(job, {path}, {{}, false, known_columns_}, held_numbers_);
    std::swap(job.options, options);
    places_.clear();
    for (const Column& column : loaded.table.columns) places_.emplace(column.name, places_.size());
  }

  const World& world_;
  const Options& options_;
  Texts gap_marks_;
  Texts known_columns_;
  Texts held_numbers_;
  std::unordered_map<std::string, std::size_t> places_;
};

std::vector<const Scale*> stored_scales(const ScaledTable& table, bool just_target) {
  std::vector<const Scale*> scales;
  if (table.target) scales.push_back(&*table.target);
  for (const Scale& scale : table.scales) {
    if (!just_target) scales.push_back(&scale);
  }
  return scales;
}

/// The file's columns that the option names. It may name those of the other file as well.
std::unordered_set<std::string> named_by(const Job& job, const std::string& option, const Addition& file) {
  const Texts names = file.loaded.table.names();
  const ColumnNames columns(names);
  const bool two_files = job.options.has("add-attributes") && job.options.has("add-rows");
  std::unordered_set<std::string> named;
  for (const std::string& word : columns.items(job.options.all(option))) {
    named.insert(two_files ? word : names[columns.find(word, "--" + option)]);
  }
  return named;
}

void check_names_line_up(const Addition& file, const ScaledTable& table) {
  const Texts names = file.row_names(table);
  for (std::size_t row = 0; row < std::min(names.size(), table.row_names.size()); ++row) {
    if (table.row_names[row].empty() || names[row] == table.row_names[row]) continue;
    throw Error(
        ExitCode::bad_data,
        "{} does not line up with the stored context: its row {} is '{}', and not '{}'; --by-position "
        "takes the rows as they come",
        file.path, row + 1, names[row], table.row_names[row]);
  }
}

void check_classes_line_up(Addition& file, const ScaledTable& table, Scale target) {
  Column column = file.take(target);
  keep_rows(column, table.object_rows);
  const std::vector<std::int32_t> classes = code_cells(target, column);
  const auto differing = std::mismatch(classes.begin(), classes.end(), table.context.classes.begin()).first;
  if (differing != classes.end()) {
    throw Error(ExitCode::bad_data,
                "{} does not line up with the stored context: its row {} has another '{}'", file.path,
                table.object_rows[differing - classes.begin()] + 1, target.column);
  }
}

}  // namespace

Texts add_attributes(Job& job, const Texts& gap_marks, ScaledTable& table) {
  Addition file(job, "add-attributes", gap_marks, stored_scales(table, true));
  if (file.rows() != table.rows) {
    throw Error(
        ExitCode::bad_data,
        "{} does not line up with the stored context: it has {}, and needs one for each of the {} stored",
        file.path, counted(file.rows(), "row"), table.rows);
  }
  if (!job.options.flag("by-position")) check_names_line_up(file, table);
  const auto ignored = named_by(job, "ignore", file);
  const auto kept = named_by(job, "keep", file);
  const std::vector<bool> identifiers = columns_where(job.world, file.loaded.table, is_identifier);
  std::unordered_set<std::string> in_context;
  for (const Scale& scale : table.scales) in_context.insert(scale.column);

  Texts added;
  for (const std::string& name : file.loaded.table.names()) {
    const bool is_target = table.target && name == table.target->column;
    if (ignored.contains(name)) {
      if (!is_target && !in_context.contains(name)) table.left_out.emplace_back(name, "ignored");
    } else if (is_target) {
      check_classes_line_up(file, table, *table.target);
    } else if (name == table.names_column && !kept.contains(name)) {
      continue;
    } else if (identifiers[file.place_of(name)] && !kept.contains(name) && !in_context.contains(name)) {
      table.left_out.emplace_back(name, "identifier");
    } else {
      added.push_back(name);
    }
  }
  if (job.options.has("bins")) table.bins = static_cast<int>(job.options.whole("bins", 2, 10000));
  table.add_columns(added.size(), [&](std::size_t i) { return file.take(added[i]); });
  return file.loaded.notes;
}

Texts add_rows(Job& job, const Texts& gap_marks, ScaledTable& table) {
  Addition file(job, "add-rows", gap_marks, stored_scales(table, false));
  std::unordered_set<std::string> known = named_by(job, "ignore", file);
  for (const auto& [column, reason] : table.left_out) known.insert(column);
  const auto need = [&](const std::string& column) {
    if (!file.has(column))
      throw Error(ExitCode::bad_data, "{} lacks the stored context's column '{}'", file.path, column);
    known.insert(column);
  };
  for (const Scale& scale : table.scales) need(scale.column);
  if (table.target) need(table.target->column);
  for (const Column& column : file.loaded.table.columns) {
    if (known.contains(column.name)) continue;
    throw Error(ExitCode::bad_data,
                "{} has a column '{}' that the stored context lacks; --add-attributes gives it to the stored "
                "rows, and --ignore passes over it",
                file.path, column.name);
  }

  const Texts names = file.row_names(table);
  table.add_rows(
      file.rows(), [&](std::size_t scale) { return file.take(table.scales[scale]); },
      table.target ? std::optional(file.take(*table.target)) : std::nullopt);
  if (!table.row_names.empty()) {
    table.row_names.insert(table.row_names.end(), names.begin(), names.end());
    table.row_names.resize(table.rows);
  }
  return file.loaded.notes;
}

}  // namespace roughcut::formal
