#include "evaluate/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "checkpoint.hpp"
#include "error.hpp"
#include "loo/related_rows.hpp"
#include "options/common.hpp"
#include "read/dates.hpp"
#include "rehearsal.hpp"
#include "table/cell_text.hpp"
#include "table/ranking.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

template <class T>
std::vector<T> at_rows(const std::vector<T>& values, const std::vector<std::uint32_t>& rows) {
  std::vector<T> chosen;
  chosen.reserve(rows.size());
  for (const std::uint32_t row : rows) chosen.push_back(values[row]);
  return chosen;
}

/// Collective. A test table is read as the last part of the data, so that both get the same types and codes.
LoadedTable load_with_test(Job& job, std::size_t& test_rows) {
  std::vector<std::string> paths = job.options.arguments();
  if (job.options.has("test") && !paths.empty()) {
    const std::string& test = job.options.text("test");
    if (test == "-") throw Error(ExitCode::usage, "--test takes a file, not standard input");
    Job counting(job.world, "", inner_options(job.options, {reading_options()}, {"labels"}, {}));
    const auto first_column = [](const auto&, const auto&) { return std::vector<std::size_t>{0}; };
    test_rows = load_columns(counting, {test}, {first_column, true}).table.rows;
    paths.push_back(test);
  }
  return load_table(job, paths);
}

double split_point(const Options& options, const Column& column) {
  if (!options.has("split-at")) {
    const Ranking ranking = rank_values(column.values);
    if (ranking.distinct.size() < 2)
      throw Error(ExitCode::bad_data, "--split-by: '{}' has fewer than two values", column.name);
    return std::max(ranking.distinct[1], column.values[ranking.order[ranking.order.size() * 4 / 5]]);
  }
  if (column.quantity == Quantity::number) return options.number("split-at", -1e300, 1e300);
  const auto moment = parse_moment(options.text("split-at"), DateOrder::ymd);
  if (!moment || moment->quantity != column.quantity) {
    throw Error(ExitCode::usage, "--split-at takes a {} here, not '{}'",
                column.quantity == Quantity::date ? "date such as 2024-03-31" : "time such as 14:30",
                options.text("split-at"));
  }
  return moment->seconds;
}

void split_by_column(const Options& options, const Column& column, Experiment& experiment) {
  if (column.type != ColumnType::numeric)
    throw Error(ExitCode::bad_data, "--split-by needs dates or numbers, but '{}' holds text", column.name);
  const double point = split_point(options, column);
  Split& split = experiment.splits.emplace_back();
  for (std::uint32_t row = 0; row < column.values.size(); ++row) {
    if (const double cell = column.values[row]; !is_missing(cell))
      (cell < point ? split.training : split.test).push_back(row);
  }
  experiment.design = fmt::format("a split at {} = {}", column.name, cell_text(column, point));
  if (const std::size_t gaps = count_missing(column.values); gaps > 0) {
    experiment.problem.notes.push_back(
        fmt::format("Neither side of the split has the {} with no {}.", counted(gaps, "row"), column.name));
  }
}

/// Each fold of a series is one run of rows, since stretches side by side still resemble each other. A copy
/// goes with its first row.
std::vector<std::int32_t> runs_of_rows(const std::vector<std::int32_t>& groups, std::size_t count,
                                       std::size_t folds, std::size_t shift) {
  std::vector<double> runs;
  runs.reserve(groups.size());
  // Groups are numbered by their first rows.
  for (const std::int32_t group : groups) {
    const std::size_t run = (group + shift) % count * folds / count;
    runs.push_back(static_cast<double>(run));
  }
  return code_values(runs);
}

void split_into_folds(const Options& options, bool is_series, Experiment& experiment) {
  std::vector<std::int32_t> groups = experiment.problem.groups;
  const std::size_t group_count = 1 + *std::max_element(groups.begin(), groups.end());
  const std::size_t folds = options.whole("folds", 2, 1000);
  const std::size_t repeats = options.whole("repeats", 1, 1000);
  if (group_count < folds) {
    throw Error(ExitCode::bad_data, "{} cannot fill {} folds; lower --folds",
                counted(group_count, group_count < groups.size() ? "group" : "row"), folds);
  }
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    if (is_series)
      groups =
          runs_of_rows(experiment.problem.groups, group_count, folds, group_count / folds * repeat / repeats);
    for (Split& split :
         stratified_folds(experiment.problem.target.classes, groups, folds, Random(seed_of(options), repeat)))
      experiment.splits.push_back(std::move(split));
  }
  experiment.design = fmt::format("{}-fold cross-validation", folds);
  if (repeats > 1) experiment.design += fmt::format(", {} times", repeats);
  if (options.has("group")) {
    experiment.design += fmt::format(", grouped by {}", options.text("group"));
  } else if (group_count < groups.size()) {
    experiment.problem.notes.emplace_back("Related rows stay in one fold.");
  }
  if (is_series) experiment.problem.notes.emplace_back("Each fold is one run of rows.");
}

/// The test rows whose groups have no training row.
std::vector<std::uint32_t> unseen_test_rows(const Problem& problem, const Split& split) {
  std::vector<char> is_trained_on(problem.rows());
  for (const std::uint32_t row : split.training) is_trained_on[problem.groups[row]] = 1;
  std::vector<std::uint32_t> unseen = split.test;
  std::erase_if(unseen, [&](std::uint32_t row) { return is_trained_on[problem.groups[row]] != 0; });
  return unseen;
}

void drop_rows_seen_in_training(const Options& options, Problem& problem, Split& split) {
  const std::size_t tested = split.test.size();
  split.test = unseen_test_rows(problem, split);
  const std::size_t seen = tested - split.test.size();
  if (seen == 0) return;
  if (split.test.empty()) {
    throw Error(ExitCode::bad_data,
                "every row of {} repeats a training row or belongs to the same entity, so a model need only "
                "remember it; test on other rows, or say how the rows are related with --group COL, or that "
                "they are not with --independent-rows",
                options.text("test"));
  }
  problem.notes.push_back(fmt::format("Left out {} of {} that the training table has too, exactly or nearly.",
                                      counted(seen, "row"), options.text("test")));
}

std::size_t positive_class(const Options& options, const Target& target) {
  const std::vector<std::string>& names = target.class_names;
  if (target.type != TargetType::classes || names.size() != 2) {
    if (options.has("positive")) throw Error(ExitCode::usage, "--positive needs a target of two classes");
    return 0;
  }
  if (!options.has("positive")) {
    const auto rows = [&](int c) { return std::count(target.classes.begin(), target.classes.end(), c); };
    // Of two equal classes, "1" and "yes" sort last.
    return rows(0) < rows(1) || (rows(0) == rows(1) && names[0] > names[1]) ? 0 : 1;
  }
  const std::size_t place = std::find(names.begin(), names.end(), options.text("positive")) - names.begin();
  if (place == names.size()) {
    throw Error(ExitCode::usage, "--positive takes '{}' or '{}', not '{}'", names[0], names[1],
                options.text("positive"));
  }
  return place;
}

}  // namespace

Experiment::Experiment(Job& job)
    : noisy_values_(job.options.text("noise-in") == "values"), seed_(seed_of(job.options)) {
  const Options& options = job.options;
  std::size_t test_rows = 0;
  LoadedTable loaded = load_with_test(job, test_rows);
  if (job.rehearsal != nullptr) test_rows = job.rehearsal->sampled_of_last(test_rows);
  job.end_phase("read");
  job.checkpoint->tie_to_data(
      loaded.fingerprint +
      (test_rows > 0 ? fmt::format(" with {} to test on", counted(test_rows, "row")) : ""));
  table = loaded.table;
  problem = prepare(job, std::move(loaded));
  const bool is_series = group_related_rows(job.world, problem).is_series;
  for (Column& column : problem.attributes.columns) column = {column.name};
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    Column& column = table.columns[place];
    job.world.broadcast(column, table.owners[place]);
    // An ignored column may not have been read.
    column.values.resize(table.rows, missing_cell);
    keep_rows(column, problem.source_rows);
  }
  const std::size_t first_test_row = std::exchange(table.rows, problem.rows()) - test_rows;

  const ColumnNames names(table.names());
  const Target& target = problem.target;
  target_place = names.find(target.name, "--target");
  if (options.has("group")) group_place_ = names.find(options.text("group"), "--group");
  classes = target.type == TargetType::classes ? target.class_names.size() : 0;
  answers = classes > 0 ? std::vector<double>(target.classes.begin(), target.classes.end())
                        : table.columns[target_place].values;
  positive = positive_class(options, target);

  if (options.has("test")) {
    Split& split = splits.emplace_back();
    for (std::uint32_t row = 0; row < table.rows; ++row)
      (problem.source_rows[row] < first_test_row ? split.training : split.test).push_back(row);
    design = fmt::format("a test on {}", options.text("test"));
    if (!options.has("group")) drop_rows_seen_in_training(options, problem, split);
  } else if (options.has("split-by")) {
    const std::size_t place = names.find(options.text("split-by"), "--split-by");
    if (place == target_place) throw Error(ExitCode::usage, "--split-by cannot be the target");
    split_by_column(options, table.columns[place], *this);
    if (const std::size_t seen = splits[0].test.size() - unseen_test_rows(problem, splits[0]).size();
        seen > 0) {
      problem.notes.push_back(
          fmt::format("The split leaves related rows on both sides, so a model may merely remember {}.",
                      counted(seen, "test row")));
    }
    if (problem.attribute_of[place] >= 0) {
      problem.dropped.emplace_back(table.columns[place].name, "splits the rows");
      problem.attributes.columns.erase(problem.attributes.columns.begin() + problem.attribute_of[place]);
    }
  } else {
    split_into_folds(options, is_series, *this);
  }
  for (const Split& split : splits) {
    if (split.training.empty() || split.test.empty())
      throw Error(ExitCode::bad_data, "{} leaves no rows to {} on", design,
                  split.test.empty() ? "test" : "train");
  }
  job.end_phase("prepare");
}

std::vector<double> Experiment::training_answers(const Round& round) const {
  std::vector<double> values = at_rows(answers, splits[round.split].training);
  if (!noisy_values_)
    corrupt(values, round.noise, true, Random(Random(seed_, round.split).bits(), target_place));
  return values;
}

Column Experiment::training_column(const Round& round, std::size_t place) const {
  const Column& whole = table.columns[place];
  if (place == target_place) {
    return {whole.name, classes > 0 ? ColumnType::categorical : ColumnType::numeric, training_answers(round),
            classes > 0 ? problem.target.class_names : std::vector<std::string>()};
  }
  Column column{whole.name, whole.type, at_rows(whole.values, splits[round.split].training), whole.levels,
                whole.quantity};
  if (noisy_values_ && place != group_place_)
    corrupt(column.values, round.noise, false, Random(Random(seed_, round.split).bits(), place));
  return column;
}

LoadedTable Experiment::training_table(const Round& round, int rank) const {
  LoadedTable fold;
  fold.table = {splits[round.split].training.size(), {}, table.owners};
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    Column column = training_column(round, place);
    if (table.owners[place] != rank) column = {column.name, column.type, {}, {}, column.quantity};
    fold.table.columns.push_back(std::move(column));
  }
  return fold;
}

Lesson Experiment::lesson(const Round& round, const std::vector<std::size_t>& columns) const {
  const Split& split = splits[round.split];
  Lesson lesson{split.training.size() + split.test.size(),
                {},
                training_answers(round),
                at_rows(problem.groups, split.training),
                classes};
  for (const std::size_t place : columns) {
    std::vector<double>& cells = lesson.columns.emplace_back(training_column(round, place)).values;
    for (const std::uint32_t row : split.test) cells.push_back(table.columns[place].values[row]);
  }
  return lesson;
}

}  // namespace roughcut
