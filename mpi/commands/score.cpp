#include <nlohmann/json.hpp>

#include "error.hpp"
#include "fuzzy/scorer_choice.hpp"
#include "loo/related_rows.hpp"
#include "method.hpp"
#include "options/common.hpp"
#include "options/fuzzy.hpp"
#include "options/typed_lines.hpp"
#include "text/selection_text.hpp"
#include "text/words.hpp"
#include "write/csv.hpp"
#include "write/text_writer.hpp"

namespace roughcut {
namespace {

CommandHelp help() {
  return {"measure given subsets of columns",
          "DATA [--target COL] --attributes A,B,C [--measure M]",
          {"roughcut score churn.csv --target churn --attributes Var1,Var7:2 --measure dependency",
           "roughcut score wine.csv --target class --subsets subsets.txt --method hu",
           "roughcut score wine.csv --target class --attributes Hue --row-terms rows.csv"},
          {{"Scoring",
            {
                {"attributes", "COLS", "the subset; COL:W folds a column in W times", "", true},
                with_role(Role::input, {"subsets", "FILE", "score many subsets: one such list on each line"}),
                with_role(Role::output,
                          {"row-terms", "FILE.csv",
                           "write each row's term, and its lower and upper approximation memberships"}),
                {"method", "loo|cebarknc|hu|quickreduct",
                 "take this method's relation and measure as the defaults", "loo"},
            }},
           output_options("RESULT.h5", "store the result as HDF5"),
           preparing_options(),
           relation_options(),
           reading_options()}};
}

/// A subset as the user typed it, and where.
struct Asked {
  std::vector<std::string> lists;
  std::string where;
};

std::vector<Asked> asked_subsets(const Job& job) {
  const Options& options = job.options;
  if (options.has("attributes") == options.has("subsets"))
    throw Error(ExitCode::usage, "score takes either --attributes or --subsets");
  if (options.has("attributes")) return {{options.all("attributes"), "--attributes"}};
  if (options.has("row-terms"))
    throw Error(ExitCode::usage, "--row-terms describes one subset, so it needs --attributes");
  const std::string& path = options.text("subsets");
  std::vector<std::string> lists;
  std::vector<int> numbers;
  job.world.on_coordinator([&] {
    for (const auto& [number, line] : read_typed_lines(path)) {
      lists.push_back(line);
      numbers.push_back(number);
    }
    if (lists.empty()) throw Error(ExitCode::bad_data, "{} lists no subsets", path);
  });
  job.world.broadcast(lists);
  job.world.broadcast(numbers);
  std::vector<Asked> asked;
  for (std::size_t i = 0; i < lists.size(); ++i)
    asked.push_back({{lists[i]}, fmt::format("{}, line {}", path, numbers[i])});
  return asked;
}

void write_rows(const RowReport& report, const Problem& problem, OutputFile& file) {
  const Target& target = problem.target;
  const bool has_target = target.type != TargetType::none;
  std::vector<std::string> cells{"row", "term"};
  if (has_target) {
    cells.insert(cells.end(), {"class", "lower"});
    for (const std::string& name : target.class_names) cells.push_back("upper:" + name);
  }
  TextWriter writer(file);
  writer.write(csv_row(cells));
  const auto figure = [](double value) { return fmt::format("{:.9g}", value + 0.0); };
  for (std::size_t row = 0; row < problem.rows(); ++row) {
    cells = {std::to_string(problem.source_rows[row] + 1), figure(report.terms[row])};
    if (has_target) {
      cells.insert(cells.end(), {target.class_names[target.classes[row]], figure(report.lower[row])});
      for (const std::vector<double>& upper : report.upper) cells.push_back(figure(upper[row]));
    }
    writer.write(csv_row(cells));
  }
  writer.commit();
}

std::string as_text(const Json& document) {
  std::vector<std::vector<std::string>> rows{{document.at("measure"), "attributes"}};
  for (const Json& score : document.at("scores")) {
    rows.push_back({fmt::format("{:.8f}", score.at("value").get<double>()),
                    weighted_names(score.at("attributes"), score.at("weights"))});
  }
  return aligned_table(rows, "rl") + '\n' + problem_text(document);
}

void run(Job& job) {
  apply_method(job.options);
  check_relation_options(job.options);
  if (job.options.has("block-rows") && job.options.has("row-terms"))
    throw Error(ExitCode::usage, "--row-terms relates all pairs of rows, so it takes no --block-rows");
  const std::vector<Asked> asked = asked_subsets(job);
  const auto output = job.claim_output();
  const auto row_file = job.claim_output("row-terms");
  LoadedTable loaded = load_table(job, job.options.arguments());
  job.end_phase("read");

  Request request;
  std::vector<std::size_t> wanted;
  const ColumnNames columns(loaded.table.names());
  for (const Asked& subset : asked) {
    for (const Member& member :
         request.extensions.emplace_back(parse_members(columns, subset.lists, subset.where))) {
      wanted.push_back(member.attribute);
    }
  }
  Problem problem = prepare(job, std::move(loaded), wanted);
  std::vector<bool> used(problem.attributes.columns.size());
  for (std::size_t i = 0; i < asked.size(); ++i) {
    request.extensions[i] = as_attributes(problem, request.extensions[i], asked[i].where);
    // A selection lists its weak columns at weight 0, which is no part in the relation.
    std::erase_if(request.extensions[i], [](const Member& member) { return member.weight == 0; });
    for (const Member& member : request.extensions[i]) used[member.attribute] = true;
  }
  const bool is_local = job.options.has("block-rows");
  if (is_local) group_related_rows(job.world, problem);
  const Scoring scoring = make_scoring(job, problem);
  for (std::size_t attribute = 0; attribute < used.size(); ++attribute) {
    if (!used[attribute]) problem.attributes.columns[attribute].values = std::vector<double>();
  }
  job.end_phase("prepare");

  job.console.begin("scoring");
  std::vector<Score> scores;
  if (job.options.has("row-terms")) {
    const std::unique_ptr<FuzzyScorer> engine = make_fuzzy_scorer(job, scoring, problem);
    scores = engine->score(request);
    const RowReport report = engine->report_rows(request.extensions.front());
    job.world.on_coordinator([&] { write_rows(report, problem, *row_file); });
  } else if (is_local) {
    // A subset's blocks are its own only when it is the base.
    const std::unique_ptr<Scorer> engine = make_scorer(job, scoring, problem);
    for (const Subset& subset : request.extensions) scores.push_back({engine->value_of(subset)});
  } else {
    scores = make_scorer(job, scoring, problem)->score(request);
  }
  job.end_phase("score");

  job.world.on_coordinator([&] {
    Json document{
        {"kind", "scores"}, {"measure", job.options.text("measure")}, {"value", scores.front().value}};
    const std::vector<std::string> names = problem.attributes.names();
    for (std::size_t i = 0; i < scores.size(); ++i) {
      Json entry;
      describe_subset(request.extensions[i], names, "attributes", entry);
      entry["value"] = scores[i].value;
      document["scores"].push_back(std::move(entry));
    }
    describe_problem(job, problem, document);
    job.describe_run(document);
    job.deliver(document, as_text, output.get());
  });
}

const Registered<Command> command("score", {20, help, run});
const Registered<ResultView> view("scores", {as_text});

}  // namespace
}  // namespace roughcut
