#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

#include "command.hpp"
#include "error.hpp"
#include "load/save.hpp"
#include "options/common.hpp"
#include "read/later_table.hpp"
#include "result/read_soundly.hpp"
#include "result/selected_columns.hpp"
#include "table/column_names.hpp"
#include "text/words.hpp"
#include "write/file_names.hpp"

namespace roughcut {
namespace {

CommandHelp help() {
  return {"write the selected columns and the target of a table",
          "RESULT.h5 DATA -o REDUCED.csv",
          {"roughcut apply churn.h5 churn.csv -o reduced.csv",
           "roughcut apply churn.h5 next-month.csv -o reduced.h5"},
          {output_options("REDUCED.csv",
                          "the table to write: CSV, or as its name says .tsv, .h5, .parquet, .gz, ..."),
           reading_options()}};
}

/// What `apply` needs of a result.
struct Reduction {
  std::vector<std::string> columns;
  std::string target;
  StoredOptions options;
  bool same_files = false;
};

bool are_same_files(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const std::string& one, const std::string& other) {
                      std::error_code absent;
                      return std::filesystem::equivalent(one, other, absent);
                    });
}

Reduction read_reduction(const std::string& path, const std::vector<std::string>& data) {
  const Json result = read_result(path);
  return read_soundly(path, [&] {
    Reduction reduction{selected_columns(result, path), result.value("target", ""),
                        stored_options(result, path)};
    reduction.same_files = result.contains("input") &&
                           are_same_files(result["input"].value("files", std::vector<std::string>()), data);
    return reduction;
  });
}

std::vector<std::size_t> places_of(const Reduction& reduction, const std::vector<std::string>& names,
                                   const std::string& labels, const std::string& file) {
  const ColumnNames columns(names);
  std::vector<std::size_t> places;
  for (const std::string& name : reduction.columns) {
    if (!columns.is_header(name)) {
      throw Error(ExitCode::bad_data, "{} lacks the selected column '{}'{}", file, name,
                  suggestion(name, names));
    }
    places.push_back(columns.find(name, file));
  }
  const std::string& target = columns.is_header(reduction.target) ? reduction.target : labels;
  if (!target.empty()) places.push_back(columns.find(target, file));
  if (places.empty())
    throw Error(ExitCode::bad_data,
                "no column was selected and {} has no target, so there is nothing to write", file);
  return places;
}

void run(Job& job) {
  const std::vector<std::string>& arguments = job.options.arguments();
  if (arguments.size() < 2) throw Error(ExitCode::usage, "apply takes a result file and then a table");
  const std::vector<std::string> data(arguments.begin() + 1, arguments.end());
  const TableFormat format = format_named(job.options.text("output"));
  Reduction reduction;
  job.comm.together([&] { reduction = read_reduction(arguments.front(), data); });
  carry_over(reduction.options, job.options, reduction.same_files);
  const auto output = job.claim_output();

  const auto choose = [&](const std::vector<std::string>& names, const std::string& labels) {
    return places_of(reduction, names, labels, data.front());
  };
  LoadedTable loaded =
      load_table(job, job.options, data, {choose, format == TableFormat::text, reduction.columns});
  job.end_phase("read");
  if (!reduction.target.empty() && loaded.table.columns.size() == reduction.columns.size()) {
    loaded.notes.push_back(fmt::format(
        "the table lacks the target '{}', so only the selected columns are written", reduction.target));
  }
  save_table(job, std::move(loaded), output.get(), format);
}

const Registered<Command> command("apply", {25, help, run});

}  // namespace
}  // namespace roughcut
