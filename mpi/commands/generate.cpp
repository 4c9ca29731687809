#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <array>

#include "command.hpp"
#include "error.hpp"
#include "options/common.hpp"
#include "table/generator.hpp"
#include "write/file_names.hpp"
#include "write/text_writer.hpp"

namespace roughcut {
namespace {

/// In the order of ColumnRole.
constexpr std::array role_names{"relevant", "redundant", "noise", "near_identifiers"};

CommandHelp help() {
  return {"make a seeded table whose relevant columns are known",
          "--rows N [--columns M] [--like churn] -o DATA",
          {"roughcut generate --rows 20000 --like churn -o churn.csv",
           "roughcut generate --rows 5000 --columns 40 --classes 3 --seed 7 -o mixed.csv.gz"},
          {{"Generating",
            {
                {"rows", "N", "rows of the table"},
                {"columns", "M", "columns besides the target; by default 20, and 230 like churn"},
                {"like", "mixed|dense|churn",
                 "numbers, categories and gaps; numbers alone; or like KDD Cup 2009", "mixed"},
                {"relevant", "N", "at most this many columns make up the target", "5"},
                {"redundant", "N", "at most this many are noisy copies of those", "2"},
                {"classes", "N", "classes of the target, or 0 for a continuous one", "2"},
            }},
           output_options("DATA", "the CSV file to write, compressed if it ends in .gz")}};
}

Recipe recipe_of(Options& options) {
  const auto like = options.choice<Likeness>("like");
  options.set_default("columns", like == Likeness::churn ? "230" : "20");
  const Recipe recipe{.like = like,
                      .rows = options.whole("rows", 1, 100'000'000),
                      .columns = options.whole("columns", 1, 100'000),
                      .relevant = options.whole("relevant", 0, 100'000),
                      .redundant = options.whole("redundant", 0, 100'000),
                      .classes = options.whole("classes", 0, 100'000),
                      .seed = seed_of(options)};
  if (recipe.classes == 1)
    throw Error(ExitCode::usage, "--classes takes 2 or more, or 0 for a continuous target");
  return recipe;
}

std::string rows_as_text(const Generator& generator, const Recipe& recipe, std::size_t first,
                         std::size_t end) {
  const std::vector<PlannedColumn>& columns = generator.columns();
  std::vector<double> cells(columns.size() + 1);
  fmt::memory_buffer text;
  for (std::size_t row = first; row < end; ++row) {
    generator.fill_row(row, cells);
    for (std::size_t place = 0; place < cells.size(); ++place) {
      const bool is_target = place == columns.size();
      // So many classes would read as a number.
      const bool is_text = is_target ? recipe.classes > 32 : columns[place].type == ColumnType::categorical;
      if (!is_missing(cells[place])) {
        if (is_text) text.push_back('c');
        fmt::format_to(fmt::appender(text), "{}", cells[place] + 0.0);
      }
      text.push_back(is_target ? '\n' : ',');
    }
  }
  return fmt::to_string(text);
}

void write_table(const Generator& generator, const Recipe& recipe, const std::string& target,
                 OutputFile& file, Console& console) {
  TextWriter writer(file);
  for (const PlannedColumn& column : generator.columns()) writer.write(column.name + ',');
  writer.write(target + '\n');
  const std::size_t piece_rows = 1 + 20'000 / recipe.columns;
  std::vector<std::string> pieces(64);
  console.begin("generating");
  for (std::size_t first = 0; first < recipe.rows; first += pieces.size() * piece_rows) {
#pragma omp parallel for schedule(dynamic)
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      pieces[i] = rows_as_text(generator, recipe, first + i * piece_rows,
                               std::min(recipe.rows, first + (i + 1) * piece_rows));
    }
    for (const std::string& piece : pieces) writer.write(piece);
    console.progress(static_cast<double>(first) / static_cast<double>(recipe.rows));
  }
  writer.commit();
}

std::string as_text(const Json& document) {
  std::string text =
      fmt::format("Wrote {} rows of {} columns, and then the target '{}'.\n", document.at("rows").dump(),
                  document.at("columns").dump(), document.at("target").get<std::string>());
  const auto line = [&](const char* title, const char* key) {
    const std::vector<std::string> names = document.at(key);
    if (!names.empty()) text += fmt::format("  {:<18}{}\n", title, fmt::join(names, ", "));
  };
  line("relevant:", "relevant");
  line("redundant:", "redundant");
  line("  noisy copies of:", "redundant_sources");
  line("near-identifiers:", "near_identifiers");
  return text + fmt::format("  {:<18}the other {}\n", "noise:", document.at("noise").size());
}

void run(Job& job) {
  if (!job.options.arguments().empty())
    throw Error(ExitCode::usage, "generate reads no file; name the one to write with -o");
  const Recipe recipe = recipe_of(job.options);
  const std::string ending = table_ending(job.options.text("output"));
  if (format_named(job.options.text("output")) != TableFormat::text || ending == ".tsv") {
    throw Error(ExitCode::usage, "generate writes CSV; 'roughcut convert' turns that into {}", ending);
  }
  const auto output = job.claim_output();
  job.conclude([&] {
    const Generator generator(recipe);
    const std::string target = recipe.like == Likeness::churn ? "churn" : "target";
    write_table(generator, recipe, target, *output, job.console);
    job.end_phase("write");

    Json document{{"rows", recipe.rows},
                  {"columns", recipe.columns},
                  {"target", target},
                  {"redundant_sources", Json::array()}};
    for (const char* role : role_names) document[role] = Json::array();
    for (const PlannedColumn& column : generator.columns()) {
      document[role_names.at(static_cast<std::size_t>(column.role))].push_back(column.name);
      if (column.role == ColumnRole::redundant)
        document["redundant_sources"].push_back(generator.columns()[column.source].name);
    }
    job.describe_run(document);
    job.deliver(document, as_text);
  });
}

const Registered<Command> command("generate", {70, help, run});

}  // namespace
}  // namespace roughcut
