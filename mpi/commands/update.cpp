#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

#include "api/update.hpp"
#include "command.hpp"
#include "context/state_file.hpp"
#include "context_files.hpp"
#include "error.hpp"
#include "load/addition.hpp"
#include "options/common.hpp"
#include "options/methods.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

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

using Texts = std::vector<std::string>;

std::vector<std::size_t> rows_to_drop(const Options& options, std::size_t rows) {
  const auto row_in = [&](std::string_view text, const std::string& item) {
    std::size_t row = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), row);
    if (fault != std::errc{} || end != text.data() + text.size() || row < 1 || row > rows) {
      throw Error(ExitCode::usage, "--drop-rows takes rows from 1 to {} and ranges such as 7-9, not '{}'",
                  rows, item);
    }
    return row;
  };
  std::vector<std::size_t> dropped;
  for (const std::string& item : options.list("drop-rows")) {
    const std::size_t dash = item.find('-');
    const std::size_t first = row_in(item.substr(0, dash), item);
    const std::size_t last = dash == std::string::npos ? first : row_in(item.substr(dash + 1), item);
    if (last < first) throw Error(ExitCode::usage, "--drop-rows: the range '{}' runs backwards", item);
    for (std::size_t row = first; row <= last; ++row) dropped.push_back(row - 1);
  }
  return dropped;
}

/// The stored lists that this run adds to, with its additions: the old rows and columns still need theirs.
StoredOptions grown_lists(const StoredOptions& stored, const Options& options) {
  StoredOptions lists;
  for (const char* name : {"na-also", "numeric"}) {
    if (!stored.contains(name) || !options.given(name)) continue;
    lists[name] = stored.at(name);
    const Texts before = split(stored.at(name), ',');
    for (const std::string& item : options.list(name)) {
      if (std::count(before.begin(), before.end(), item) == 0) lists[name] += ',' + item;
    }
  }
  return lists;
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
  ContextFiles context_files(job);
  job.open_checkpoint();
  formal::State state;
  StoredOptions stored;
  const std::unique_ptr<Comm> node = job.comm.split_by_node();
  job.comm.together([&] {
    const std::string& path = options.arguments().front();
    state = formal::read_state(path, node->is_coordinator());
    const Json result = read_result(path);
    stored = stored_options(result, path);
    job.units = stored_units(result, path);
  });
  state.table.context.incidence = state.table.context.incidence.of_first_rank(*node);
  carry_over(stored, job.options);
  const StoredOptions lists = grown_lists(stored, options);
  const Texts gap_marks = lists.contains("na-also") ? Texts{lists.at("na-also")} : Texts();
  job.end_phase("read");

  Source source{options.arguments()};
  const auto reader_of = [&](const char* option) -> LaterTable {
    if (!options.has(option)) return {};
    return [&, option](const std::vector<const formal::Scale*>& known) {
      LoadedTable loaded = load_addition(job, options.text(option), gap_marks, known);
      source.notes.insert(source.notes.end(), loaded.notes.begin(), loaded.notes.end());
      return std::move(loaded.table);
    };
  };
  const UpdateConfig config{
      .add_attributes = reader_of("add-attributes"),
      .drop_attributes = options.all("drop-attributes"),
      .drop_rows = rows_to_drop(options, state.table.rows),
      .add_rows = reader_of("add-rows"),
      .ignore = options.all("ignore"),
      .keep = options.all("keep"),
      .bins = options.has("bins") ? std::optional<int>(options.whole("bins", 2, 10'000)) : std::nullopt,
      .by_position = options.flag("by-position"),
      .fresh = options.flag("fresh")};
  const Result result = update(job.run(), std::move(state), config);
  job.checkpoint.finish();

  job.conclude([&] {
    const auto& details = std::get<ContextDetails>(result.details);
    context_files.write(details.state);
    if (details.changes) source.fingerprint = details.changes->fingerprint;
    Json document = document_of(result, source);
    document["method"] = name_of(Method::mear);
    job.describe_run(document);
    for (const auto& [name, list] : lists) document["options"][name] = list;
    job.deliver(document, output.get(), [&](std::int64_t file) { write_state(file, details.state); });
  });
}

const Registered<Command> command("update", {70, help, run});

}  // namespace
}  // namespace roughcut
