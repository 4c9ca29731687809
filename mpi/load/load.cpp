#include "load/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "load/later_table.hpp"
#include "load/typed_columns.hpp"
#include "options/column_names.hpp"
#include "random.hpp"
#include "read/fingerprint.hpp"
#include "read/in_parallel.hpp"
#include "read/scanner.hpp"
#include "rehearsal.hpp"
#include "sparse_problem.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

MemoryBudget budget_for(const Job& job) {
  auto bytes = static_cast<std::int64_t>(job.options.has("memory")
                                             ? job.options.whole("memory", 1, 1'000'000'000) * 1'000'000
                                             : available_memory(job.world.ranks_on_node()));
  job.world.min({&bytes, 1});
  return {static_cast<std::uint64_t>(bytes), static_cast<std::size_t>(job.world.size())};
}

/// A result stores repeated values joined by commas, and `apply` makes a default of that.
std::vector<std::string> label_paths(const Options& options) {
  return options.given("labels") ? options.all("labels") : options.list("labels");
}

/// The options on the table's own shape say nothing of a file of labels.
ReadSettings settings_for_labels(const ReadSettings& table) {
  ReadSettings labels;
  labels.one_column = true;
  labels.spellings = table.spellings;
  labels.dates = table.dates;
  labels.usual_gap_marks = table.usual_gap_marks;
  labels.given_gap_marks = table.given_gap_marks;
  return labels;
}

/// A name that is given again gets a number, as in pandas and R: a, a.1, a.2.
void make_distinct(std::vector<std::string>& names, std::vector<std::string>& notes) {
  std::unordered_map<std::string, std::size_t> repeats;
  for (const std::string& name : names) repeats.emplace(name, 0);
  std::map<std::string, std::vector<std::string>> renamed;
  for (std::string& name : names) {
    std::size_t& count = repeats.at(name);
    if (count++ == 0) continue;
    std::string other;
    for (--count; other.empty() || !repeats.emplace(other, 1).second; ++count)
      other = fmt::format("{}.{}", name, count);
    renamed[name].push_back(other);
    name = other;
  }
  std::vector<std::string> lines;
  lines.reserve(renamed.size());
  for (const auto& [name, others] : renamed)
    lines.push_back(fmt::format("'{}' becomes '{}'", name, fmt::join(others, "', '")));
  if (!lines.empty()) notes.push_back(fmt::format("where a name is given again, {}", fmt::join(lines, "; ")));
}

std::vector<std::string> names_of(const TableFiles& files, const std::optional<TableFiles>& labels,
                                  std::vector<std::string>& notes) {
  std::vector<std::string> names;
  std::vector<std::string> made_up;
  for (const ColumnLayout& column : files.layout().columns) {
    names.push_back(column.name.empty() ? fmt::format("V{}", names.size() + 1) : column.name);
    // Row labels have a note of their own.
    if (column.name.empty() && column.declared == Declared::nothing) made_up.push_back(names.back());
  }
  if (files.layout().has_names && !made_up.empty())
    notes.push_back(fmt::format("columns with no name are called '{}'", fmt::join(made_up, "', '")));
  if (labels) {
    const std::vector<ColumnLayout>& columns = labels->layout().columns;
    if (columns.size() != 1) {
      throw Error(ExitCode::bad_data, "{} has {}, but --labels takes one value a row", labels->name(),
                  counted(columns.size(), "column"));
    }
    names.push_back(columns[0].name.empty() ? "label" : columns[0].name);
  }
  make_distinct(names, notes);
  return names;
}

void force_types(const Options& options, const ColumnNames& names, std::vector<ColumnRequest>& requests) {
  for (const auto& [option, type] : {std::pair{"numeric", ColumnType::numeric},
                                     {"categorical", ColumnType::categorical},
                                     {"text", ColumnType::categorical}}) {
    std::vector<std::string> words = names.items(options.all(option));
    // A default comes from an earlier run, whose table may have had other columns.
    if (!options.given(option))
      std::erase_if(words, [&](const std::string& word) { return !names.is_header(word); });
    for (const std::string& word : words) {
      ColumnRequest& request = requests[names.find(word, fmt::format("--{}", option))];
      if (request.forced.value_or(type) != type) {
        throw Error(ExitCode::usage, "'{}' cannot be both --numeric and --{}", request.name, option);
      }
      request.forced = type;
    }
  }
}

/// Collective.
void drop_last_column_if_empty(const World& world, DealtTable& table) {
  const std::vector<double>& values = table.columns.back().values;
  if (!world.broadcast_value(std::all_of(values.begin(), values.end(), is_missing), table.owners.back()))
    return;
  table.columns.pop_back();
  table.owners.pop_back();
}

/// Collective.
void add_labels(const World& world, TableFiles& files, const ColumnRequest& request, LoadedTable& loaded,
                std::vector<LocatedQuestion>& questions, Units& units) {
  DealtTable labels = read_typed_columns(world, files, {&request, 1}, loaded.notes, questions, units);
  // An answer may change the number of rows.
  require_answers(questions);
  DealtTable& table = loaded.table;
  if (labels.rows != table.rows) {
    throw Error(ExitCode::bad_data, "{} has {}{}, but the table has {}", files.name(),
                counted(labels.rows, "label"),
                files.layout().has_names ? fmt::format(" below its header '{}'", request.name) : "",
                counted(table.rows, "row"));
  }
  Column& column = labels.columns.front();
  world.broadcast(column, 0);
  table.owners.push_back(static_cast<int>(table.columns.size() % world.size()));
  if (table.owners.back() != world.rank()) column = {column.name, column.type, {}, {}, column.quantity};
  table.columns.push_back(std::move(column));
  loaded.labels_column = request.name;
  for (std::string& form : files.forms()) loaded.forms.push_back(std::move(form));
}

DealtTable chosen_columns(DealtTable table, const std::vector<std::string>& names) {
  const ColumnNames places(table.names());
  DealtTable chosen{table.rows, {}, {}};
  for (const std::string& name : names) {
    const std::size_t place = places.find(name, "the table");
    chosen.columns.push_back(std::move(table.columns[place]));
    chosen.owners.push_back(table.owners[place]);
  }
  return chosen;
}

/// Collective.
std::string fingerprint_of(const World& world, const DealtTable& table, const SparseColumns* sparse) {
  const SparseRows dense;
  std::vector<std::int64_t> hashes(table.columns.size());
  in_parallel(hashes.size(), table.rows * hashes.size() > cells_worth_threads, [&](std::size_t place) {
    if (table.owners[place] == world.rank())
      hashes[place] = static_cast<std::int64_t>(
          fingerprint_of(table.columns[place], sparse != nullptr ? (*sparse)[place] : dense));
  });
  world.sum(hashes);
  std::uint64_t hash = 0;
  for (const std::int64_t part : hashes) hash = mix_bits(hash + part);
  return fmt::format("{:016x}", hash);
}

/// Collective.
LoadedTable load(Job& job, const std::vector<std::string>& paths, const ColumnChoice& choice,
                 SparseColumns* sparse, const std::vector<std::string>& held_numbers = {}) {
  const World& world = job.world;
  if (paths.empty())
    throw Error(ExitCode::usage, "name the file that holds the table, or - for standard input");
  const MemoryBudget budget = budget_for(job);
  // Of a sparse file, only the chosen columns are spread over all rows.
  SparseColumns listed;
  TableFiles files(world, job.console, paths, read_settings(job.options), budget,
                   choice.places ? &listed : sparse, choice.expected);
  std::optional<TableFiles> labels;
  if (job.options.has("labels"))
    labels.emplace(world, job.console, label_paths(job.options), settings_for_labels(files.settings()),
                   budget);

  LoadedTable loaded;
  const std::vector<std::string> names = names_of(files, labels, loaded.notes);
  const ColumnNames places(names);
  std::vector<ColumnRequest> requests;
  requests.reserve(names.size());
  for (const std::string& name : names) requests.push_back({.name = name, .is_used = !choice.places});
  force_types(job.options, places, requests);
  for (const std::string& name : held_numbers) {
    if (places.is_header(name)) requests[places.find(name, "")].held_numbers = true;
  }
  // An unknown name is for the cleaning to report: this may be just one of a run's tables.
  const auto is_known = [&](const std::string& word) {
    return places.is_header(word) ||
           (!word.empty() && word.size() < 10 && std::all_of(word.begin(), word.end(), is_digit) &&
            std::stoul(word) - 1 < names.size());
  };
  for (const std::string& word : places.items(job.options.all("ignore"))) {
    if (is_known(word)) requests[places.find(word, "--ignore")].is_used = false;
  }
  if (!job.options.has("target")) {
    requests.back().is_target = labels.has_value() && !choice.places;
  } else if (const std::string& target = job.options.text("target"); is_known(target)) {
    requests[places.find(target, "--target")].is_target = true;
  }
  std::vector<std::string> chosen;
  if (choice.places) {
    for (const std::size_t place : choice.places(names, labels ? names.back() : "")) {
      const TableFiles& source = labels && place + 1 == names.size() ? *labels : files;
      requests[place].is_used = true;
      requests[place].as_written = choice.as_written && !source.has_hdf5();
      chosen.push_back(names[place]);
    }
    for (std::size_t place = 0; place < files.layout().columns.size(); ++place) {
      if (!requests[place].is_used) files.pass_over(place);
    }
  }

  std::vector<LocatedQuestion> questions;
  loaded.table = read_typed_columns(world, files, std::span(requests).first(files.layout().columns.size()),
                                    loaded.notes, questions, job.units);
  if (!labels) require_answers(questions);
  if (!listed.empty()) budget.require(files.name(), files.rows(), chosen.size());
  for (std::size_t place = 0; place < listed.size(); ++place) {
    if (listed[place].is_sparse())
      loaded.table.columns[place] = dense_copy(loaded.table.columns[place], listed[place]);
  }
  loaded.forms = files.forms();
  loaded.row_names = files.row_names();
  // With no header, a last column that is empty throughout is just a trailing separator.
  if (files.layout().optional_columns > 0 && !files.layout().has_names && !choice.places)
    drop_last_column_if_empty(world, loaded.table);
  if (labels) add_labels(world, *labels, requests.back(), loaded, questions, job.units);
  if (choice.places) loaded.table = chosen_columns(std::move(loaded.table), chosen);
  if (sparse != nullptr) sparse->resize(loaded.table.columns.size());
  loaded.fingerprint = fingerprint_of(world, loaded.table, sparse);
  return loaded;
}

}  // namespace

void require_room_for_codes(const Job& job, const Problem& problem, std::size_t ranks) {
  if (job.given_table != nullptr) return;
  // A byte for a code, and one for its copy while rows are moved or merged.
  const MemoryBudget budget{budget_for(job).bytes, ranks, 2};
  budget.require(input_name(job.options.arguments().front()), problem.rows(),
                 problem.attributes.columns.size());
}

LoadedTable load_later_table(Job& job, const std::vector<std::string>& paths, const ColumnChoice& choice,
                             const std::vector<std::string>& held_numbers) {
  return load(job, paths, choice, nullptr, held_numbers);
}

LoadedTable load_columns(Job& job, const std::vector<std::string>& paths, const ColumnChoice& choice) {
  return load(job, paths, choice, nullptr);
}

LoadedTable load_table(Job& job, const std::vector<std::string>& paths) {
  return load_table(job, paths, nullptr);
}

LoadedTable load_table(Job& job, const std::vector<std::string>& paths, SparseColumns* sparse) {
  const auto read = [&] { return load(job, paths, {}, sparse); };
  if (job.given_table == nullptr)
    return job.rehearsal != nullptr ? job.rehearsal->table(read, sparse) : read();
  if (sparse != nullptr) sparse->resize(job.given_table->table.columns.size());
  return *job.given_table;
}

}  // namespace roughcut
