#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "checkpoint.hpp"
#include "command.hpp"
#include "context/additions.hpp"
#include "context/columns.hpp"
#include "context/context_text.hpp"
#include "context/reduction.hpp"
#include "error.hpp"
#include "load/later_table.hpp"
#include "options/common.hpp"
#include "problem.hpp"
#include "random.hpp"
#include "text/words.hpp"

namespace roughcut::formal {
namespace {

using Texts = std::vector<std::string>;

CommandHelp help() {
  OptionGroup output = output_options("NEW.h5", "store the result, which can be updated in turn");
  for (OptionSpec& spec : cxt_options()) output.options.push_back(std::move(spec));
  OptionGroup reading = reading_options();
  std::erase_if(reading.options, [](const OptionSpec& spec) { return spec.name == "labels"; });
  return {
      "follow a changing table with the reduct of 'select --method mear'",
      "RESULT.h5 [--add-attributes DATA] [--drop-attributes A,B] [--add-rows DATA] [--drop-rows 3,7-9] -o "
      "NEW.h5",
      {"roughcut update may.h5 --add-rows june.csv --drop-rows 1-500 -o june.h5",
       "roughcut update zoo.h5 --drop-attributes legs,tail --add-attributes diet.csv -o zoo2.h5"},
      {{"Changing the context",
        {
            with_role(Role::input, {"add-attributes", "DATA", "new columns, with a row for each stored row"}),
            {"drop-attributes", "NAMES", "attributes; a column's name drops all of its attributes", "", true},
            with_role(Role::input,
                      {"add-rows", "DATA", "new rows, with every column that the context then has"}),
            {"drop-rows", "ROWS", "stored rows, numbered from 1, such as 3,7-9", "", true},
            {"ignore", "COLS", "pass over these columns of the new data", "", true},
            {"keep", "COLS", "add these columns although they look like identifiers", "", true},
            {"bins", "N", "intervals for new numeric columns; by default as many as before"},
            {"by-position", "", "add attributes although the rows' names differ from the stored ones"},
            {"fresh", "", "search from the start, which also gives the core and the significances"},
        }},
       output,
       long_job_options(),
       reading}};
}

std::vector<bool> rows_to_drop(const Options& options, std::size_t rows) {
  const auto row_in = [&](std::string_view text, const std::string& item) {
    std::size_t row = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), row);
    if (fault != std::errc{} || end != text.data() + text.size() || row < 1 || row > rows) {
      throw Error(ExitCode::usage, "--drop-rows takes rows from 1 to {} and ranges such as 7-9, not '{}'",
                  rows, item);
    }
    return row;
  };
  std::vector<bool> is_dropped(rows);
  for (const std::string& item : options.list("drop-rows")) {
    const std::size_t dash = item.find('-');
    const std::size_t first = row_in(item.substr(0, dash), item);
    const std::size_t last = dash == std::string::npos ? first : row_in(item.substr(dash + 1), item);
    if (last < first) throw Error(ExitCode::usage, "--drop-rows: the range '{}' runs backwards", item);
    std::fill(is_dropped.begin() + first - 1, is_dropped.begin() + last, true);
  }
  return is_dropped;
}

/// Each column once, with its latest reason, unless it has come back.
void tidy_left_out(ScaledTable& table) {
  std::unordered_set<std::string> seen;
  for (const Scale& scale : table.scales) seen.insert(scale.column);
  std::reverse(table.left_out.begin(), table.left_out.end());
  std::erase_if(table.left_out, [&](const auto& entry) { return !seen.insert(entry.first).second; });
  std::reverse(table.left_out.begin(), table.left_out.end());
}

Texts names_of(const ScaledTable& table, const std::vector<int>& attributes) {
  Texts names;
  for (const int attribute : attributes) names.push_back(table.attributes[attribute].name);
  return names;
}

Texts without(Texts names, const Texts& unwanted) {
  const std::unordered_set<std::string> set(unwanted.begin(), unwanted.end());
  std::erase_if(names, [&](const std::string& name) { return set.contains(name); });
  return names;
}

/// The stored lists that this run adds to, with its additions: the old rows and columns still need theirs.
StoredOptions grown_lists(const StoredOptions& stored, const Options& options) {
  StoredOptions lists;
  for (const char* name : {"na-also", "numeric"}) {
    if (!stored.contains(name) || !options.given(name)) continue;
    lists[name] = stored.at(name);
    for (const std::string& item : without(options.list(name), split(stored.at(name), ',')))
      lists[name] += ',' + item;
  }
  return lists;
}

/// Collective. Changes the state's table as the options say. Fills in the problem's notes and count of rows
/// without a target, and `summary` but for the reduct.
Change change_table(Job& job, const Texts& gap_marks, State& state, Problem& problem, Json& summary) {
  ScaledTable& table = state.table;
  const std::vector<bool> is_dropped = rows_to_drop(job.options, table.rows);
  std::vector<int> dropped = find_attributes(table, job.options.all("drop-attributes"), "--drop-attributes");
  std::sort(dropped.begin(), dropped.end());
  summary["dropped_attributes"] = names_of(table, dropped);
  summary["dropped_rows"] = std::count(is_dropped.begin(), is_dropped.end(), true);

  Change change;
  change.first_new_attribute = table.attributes.size();
  if (job.options.has("add-attributes")) problem.notes = add_attributes(job, gap_marks, table);
  change.widened = table.context;
  change.kept_attributes = first_places<std::uint32_t>(table.attributes.size());
  std::erase_if(change.kept_attributes, [&](std::uint32_t attribute) {
    return std::binary_search(dropped.begin(), dropped.end(), static_cast<int>(attribute));
  });
  table.keep_attributes(change.kept_attributes);
  table.check_names();
  change.kept_objects = table.drop_rows(is_dropped);

  const std::size_t rows_kept = table.rows;
  if (job.options.has("add-rows")) {
    for (std::string& note : add_rows(job, gap_marks, table)) problem.notes.push_back(std::move(note));
    table.check_names();
  }
  if (table.object_rows.empty())
    throw Error(ExitCode::usage, "--drop-rows would leave the context no object");
  summary["added_rows"] = table.rows - rows_kept;
  problem.rows_without_target =
      table.rows - rows_kept - (table.object_rows.size() - change.kept_objects.size());
  const Texts names = table.attribute_names();
  summary["added_attributes"] =
      Texts(names.begin() + change.first_new_attribute - dropped.size(), names.end());
  tidy_left_out(table);
  state.required = places_after(change, state.required);
  job.end_phase("scale");
  return change;
}

/// Of the attributes' names, the cells and the classes; an update has no one input file.
std::string fingerprint_of(const ScaledTable& table) {
  std::uint64_t hash = 0;
  const auto add = [&](const auto& values) {
    for (const auto value : values)
      hash = mix_bits(hash + static_cast<std::make_unsigned_t<decltype(value)>>(value) + 1);
  };
  for (const ScaledTable::Attribute& attribute : table.attributes) add(attribute.name + '\n');
  for (std::size_t object = 0; object < table.context.objects(); ++object)
    add(table.context.incidence.row(object));
  add(table.context.classes);
  return fmt::format("{:016x}", hash);
}

void describe_table(const Job& job, const ScaledTable& table, Problem problem, Json& document) {
  problem.attributes.rows = table.context.objects();
  problem.dropped = table.left_out;
  if (table.target) {
    const bool is_continuous = table.target->kind == Scale::Kind::intervals;
    problem.target.type = is_continuous ? TargetType::continuous : TargetType::classes;
    problem.target.name = table.target->column;
    problem.target.class_names.resize(
        std::unordered_set(table.context.classes.begin(), table.context.classes.end()).size());
  }
  describe_problem(job, problem, document);
  document["input"]["rows"] = table.rows;
  document["input"]["columns"] = table.scales.size() + table.left_out.size() + (table.target ? 1 : 0);
}

void run(Job& job) {
  const Options& options = job.options;
  if (options.arguments().size() != 1) throw Error(ExitCode::usage, "update takes one result file");
  const auto asks = {"add-attributes", "drop-attributes", "add-rows",     "drop-rows",
                     "fresh",          "write-context",   "write-reduced"};
  if (std::none_of(asks.begin(), asks.end(), [&](const char* option) { return options.given(option); })) {
    throw Error(ExitCode::usage,
                "name a change: --add-attributes, --drop-attributes, --add-rows or --drop-rows");
  }
  const auto output = job.claim_output();
  CxtOutputs cxt_outputs(job);
  job.open_checkpoint();
  State state;
  StoredOptions stored;
  job.world.together([&] {
    const std::string& path = options.arguments().front();
    state = read_state(path);
    const Json result = read_result(path);
    stored = stored_options(result, path);
    job.units = stored_units(result, path);
  });
  carry_over(stored, job.options);
  const StoredOptions lists = grown_lists(stored, options);
  const Texts gap_marks = lists.contains("na-also") ? Texts{lists.at("na-also")} : Texts();
  job.end_phase("read");

  const Texts earlier = names_of(state.table, state.selected);
  Problem problem;
  Json summary;
  const Change change = change_table(job, gap_marks, state, problem, summary);
  problem.fingerprint = fingerprint_of(state.table);
  job.checkpoint->tie_to_data(problem.fingerprint + (state.table.context.three_way ? " three-way" : ""));
  const Reduction reduction = options.flag("fresh") ? reduce(job, state) : reduce_after(change, job, state);
  job.checkpoint->finish();
  cxt_outputs.write(job, state);

  job.world.on_coordinator([&] {
    Json document;
    describe_table(job, state.table, std::move(problem), document);
    describe_reduction(reduction, state.table, document);
    const Texts selected = names_of(state.table, state.selected);
    summary["entered"] = without(selected, earlier);
    summary["left"] = without(earlier, selected);
    document["update"] = summary;
    document["method"] = "mear";
    job.describe_run(document);
    for (const auto& [name, list] : lists) document["options"][name] = list;
    job.deliver(document, context_text, output.get(), [&](std::int64_t file) { write_state(file, state); });
  });
}

const Registered<Command> command("update", {70, help, run});

}  // namespace
}  // namespace roughcut::formal
