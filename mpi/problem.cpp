#include "problem.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "error.hpp"
#include "options/column_names.hpp"
#include "read/in_parallel.hpp"
#include "sparse_problem.hpp"
#include "table/ranking.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

constexpr int heaviest_weight = 1 << 20;

/// The cleaning steps, over a table whose columns each have a role.
class Cleaner {
 public:
  Cleaner(const World& world, DealtTable& table, SparseColumns& sparse)
      : world_(world), table_(table), sparse_(sparse), candidate_(table.columns.size(), true) {
    problem.source_names = table.names();
    problem.source_rows.resize(table.rows);
    std::iota(problem.source_rows.begin(), problem.source_rows.end(), 0U);
    reasons_.resize(table.columns.size());
    sparse.resize(table.columns.size());
  }

  Problem problem;

  bool is_candidate(std::size_t place) const { return candidate_[place]; }

  void drop(std::size_t place, std::string reason) {
    candidate_[place] = false;
    reasons_[place] = std::move(reason);
    table_.columns[place].values = std::vector<double>();
    table_.columns[place].levels = std::vector<std::string>();
  }

  /// Gives every rank a column that is no candidate.
  Column take(std::size_t place, std::string reason) {
    Column& held = table_.columns[place];
    Column column = sparse_[place].is_sparse() ? dense_copy(held, sparse_[place]) : std::move(held);
    world_.broadcast(column, table_.owners[place]);
    drop(place, std::move(reason));
    return column;
  }

  /// For each candidate, what `judge` says of it on its owner.
  template <class Judge>
  std::vector<std::string> verdicts(const Judge& judge) const {
    const std::vector<std::size_t> own = own_candidates();
    std::vector<std::string> said(own.size());
    in_parallel(own.size(), table_.rows * own.size() > cells_worth_threads,
                [&](std::size_t i) { said[i] = judge(own[i]); });
    const auto by_rank = world_.all_gather(said);
    std::vector<std::size_t> next(world_.size());
    std::vector<std::string> all(candidate_.size());
    for (std::size_t place = 0; place < all.size(); ++place) {
      if (const int owner = table_.owners[place]; candidate_[place])
        all[place] = by_rank[owner][next[owner]++];
    }
    return all;
  }

  void drop_all(const std::vector<std::string>& reasons) {
    for (std::size_t place = 0; place < reasons.size(); ++place) {
      if (!reasons[place].empty()) drop(place, reasons[place]);
    }
  }

  /// Leaves out the rows that `unwanted` names, and returns how many.
  template <class Unwanted>
  std::size_t drop_rows(const Unwanted& unwanted) {
    std::uint32_t first = 0;
    while (first < table_.rows && !unwanted(first)) ++first;
    if (first == table_.rows) return 0;
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < table_.rows; ++row) {
      if (!unwanted(row)) rows.push_back(row);
    }
    for (const std::size_t place : own_candidates()) keep_rows(table_.columns[place], sparse_[place], rows);
    for (std::size_t i = 0; i < rows.size(); ++i) problem.source_rows[i] = problem.source_rows[rows[i]];
    problem.source_rows.resize(rows.size());
    return std::exchange(table_.rows, rows.size()) - rows.size();
  }

  std::size_t drop_gappy_rows(double most) {
    if (most >= 1) return 0;
    std::vector<std::int64_t> gaps(table_.rows);
    for (const std::size_t place : own_candidates()) {
      if (count_missing(table_.columns[place], sparse_[place]) == 0) continue;
      const Column column = dense_copy(table_.columns[place], sparse_[place]);
      for (std::size_t row = 0; row < gaps.size(); ++row) gaps[row] += is_missing(column.values[row]);
    }
    world_.sum(gaps);
    const auto columns = static_cast<double>(std::count(candidate_.begin(), candidate_.end(), true));
    return drop_rows([&](std::size_t row) { return static_cast<double>(gaps[row]) / columns > most; });
  }

  std::size_t count_numeric_gaps() const {
    std::int64_t gaps = 0;
    for (const std::size_t place : own_candidates()) {
      const Column& column = table_.columns[place];
      if (column.type == ColumnType::numeric)
        gaps += static_cast<std::int64_t>(count_missing(column, sparse_[place]));
    }
    world_.sum({&gaps, 1});
    return gaps;
  }

  void move_candidates_out() {
    problem.attributes.rows = table_.rows;
    for (std::size_t place = 0; place < candidate_.size(); ++place) {
      problem.attribute_of.push_back(candidate_[place] ? static_cast<int>(problem.attributes.columns.size())
                                                       : -1);
      if (!reasons_[place].empty())
        problem.dropped.emplace_back(problem.source_names[place], reasons_[place]);
      if (!candidate_[place]) continue;
      problem.attributes.columns.push_back(std::move(table_.columns[place]));
      problem.attributes.owners.push_back(table_.owners[place]);
    }
  }

 private:
  std::vector<std::size_t> own_candidates() const {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < candidate_.size(); ++place) {
      if (candidate_[place] && table_.owners[place] == world_.rank()) places.push_back(place);
    }
    return places;
  }

  const World& world_;
  DealtTable& table_;
  SparseColumns& sparse_;
  std::vector<bool> candidate_;
  std::vector<std::string> reasons_;
};

void refuse_identifier(const Column& target) {
  if (target.type == ColumnType::numeric ? is_serial_number(target)
                                         : !why_useless(target, MissingRule::value).empty()) {
    throw Error(
        ExitCode::bad_data,
        "the target '{}' is an identifier: nearly every row has a value of its own, so there is nothing to "
        "learn; name another --target, or give --target-type {} to use it anyway",
        target.name, target.type == ColumnType::numeric ? "number" : "class");
  }
}

}  // namespace

Problem prepare(Job& job, LoadedTable loaded, const std::vector<std::size_t>& wanted) {
  SparseColumns none;
  return prepare(job, std::move(loaded), wanted, none);
}

Problem prepare(Job& job, LoadedTable loaded, const std::vector<std::size_t>& wanted, SparseColumns& sparse,
                bool sets_target_aside) {
  const Options& options = job.options;
  DealtTable& table = loaded.table;
  const ColumnNames names(table.names());
  Cleaner cleaner(job.world, table, sparse);
  Problem& problem = cleaner.problem;
  problem.missing = options.choice<MissingRule>("missing");
  const double max_missing = options.number("max-missing", 0, 1);
  const double max_row_missing = options.number("max-row-missing", 0, 1);
  const auto bins = static_cast<int>(options.whole("bins", 2, 10000));
  std::vector<bool> is_wanted(table.columns.size());
  for (const std::size_t place : wanted) is_wanted[place] = true;
  std::vector<bool> is_kept = is_wanted;
  for (const std::size_t place : names.find_all(options.all("keep"), "--keep")) is_kept[place] = true;

  std::optional<Column> target;
  if (options.has("target") || !loaded.labels_column.empty()) {
    target = cleaner.take(
        names.find(options.has("target") ? options.text("target") : loaded.labels_column, "--target"), "");
  }
  const std::string target_name = target ? target->name : "";
  if (sets_target_aside) target.reset();
  std::optional<Column> group;
  const bool are_independent = options.flag("independent-rows");
  if (options.has("group")) {
    if (are_independent) throw Error(ExitCode::usage, "--group and --independent-rows contradict each other");
    const std::size_t place = names.find(options.text("group"), "--group");
    if (!cleaner.is_candidate(place)) throw Error(ExitCode::usage, "--group cannot be the target");
    group = cleaner.take(place, "names the groups");
  }
  for (const std::size_t place : names.find_all(options.all("ignore"), "--ignore")) {
    if (cleaner.is_candidate(place)) cleaner.drop(place, "ignored");
  }
  // Before any row goes, since a counter counts the rows of the file.
  const std::vector<std::string> counters = cleaner.verdicts([&](std::size_t place) {
    if (sparse[place].is_sparse()) return "";
    if (is_row_counter(table.columns[place])) return "identifier: a row counter";
    return is_serial_number(table.columns[place]) ? "identifier: a serial number" : "";
  });

  if (target) {
    problem.rows_without_target =
        cleaner.drop_rows([&](std::size_t row) { return is_missing(target->values[row]); });
    if (table.rows == 0) throw Error(ExitCode::bad_data, "the target '{}' has no values", target->name);
  }
  cleaner.drop_all(cleaner.verdicts([&](std::size_t place) -> std::string {
    if (max_missing >= 1 || is_wanted[place]) return "";
    const double share = static_cast<double>(count_missing(table.columns[place], sparse[place])) /
                         static_cast<double>(table.rows);
    return share > max_missing ? fmt::format("missing in over {:g}% of rows", 100 * max_missing) : "";
  }));
  problem.rows_too_gappy = cleaner.drop_gappy_rows(max_row_missing);
  if (table.rows == 0) {
    throw Error(ExitCode::bad_data, "every row has more gaps than --max-row-missing {:g} allows",
                max_row_missing);
  }
  if (target) {
    keep_rows(*target, problem.source_rows);
    const auto type =
        options.has("target-type") ? std::optional(options.choice<TargetType>("target-type")) : std::nullopt;
    problem.target = make_target(*target, type, bins);
    if (!type) refuse_identifier(*target);
  } else {
    problem.target = no_target(table.rows);
    problem.target.name = target_name;
  }
  cleaner.drop_all(cleaner.verdicts([&](std::size_t place) -> std::string {
    if (is_kept[place]) return "";
    if (!counters[place].empty()) return counters[place];
    const std::string reason = why_useless(table.columns[place], sparse[place], problem.missing);
    return reason.empty() || has_telling_placeholder(table.columns[place], problem.target.classes) ? ""
                                                                                                   : reason;
  }));
  if (problem.missing == MissingRule::mean) problem.filled_cells = cleaner.count_numeric_gaps();
  cleaner.move_candidates_out();

  if (group) {
    keep_rows(*group, problem.source_rows);
    problem.groups = code_values(group->values);
  } else if (are_independent) {
    problem.groups.resize(table.rows);
    std::iota(problem.groups.begin(), problem.groups.end(), 0);
  }
  problem.fingerprint = std::move(loaded.fingerprint);
  problem.notes = std::move(loaded.notes);
  return std::move(problem);
}

void keep_rows(Problem& problem, std::span<const std::uint32_t> rows) {
  for (Column& column : problem.attributes.columns) {
    if (!column.values.empty()) keep_rows(column, rows);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    problem.source_rows[i] = problem.source_rows[rows[i]];
    problem.target.classes[i] = problem.target.classes[rows[i]];
  }
  problem.source_rows.resize(rows.size());
  problem.target.classes.resize(rows.size());
  problem.attributes.rows = rows.size();
}

Subset parse_members(const ColumnNames& columns, const std::vector<std::string>& lists,
                     const std::string& where) {
  Subset members;
  for (std::string word : columns.items(lists)) {
    int weight = 1;
    const std::size_t colon = word.rfind(':');
    if (colon != std::string::npos && !columns.is_header(word)) {
      const auto [end, fault] = std::from_chars(word.data() + colon + 1, word.data() + word.size(), weight);
      if (fault != std::errc{} || end != word.data() + word.size() || weight < 0 ||
          weight > heaviest_weight) {
        throw Error(ExitCode::usage,
                    "{}: '{}' is neither a column nor COLUMN:WEIGHT with a weight from 0 to {}", where, word,
                    heaviest_weight);
      }
      word.resize(colon);
    }
    const auto place = static_cast<int>(columns.find(word, where));
    if (std::any_of(members.begin(), members.end(), [&](const Member& m) { return m.attribute == place; })) {
      throw Error(ExitCode::usage, "{}: '{}' is named twice; write {}:2 for a weight", where, word, word);
    }
    members.push_back({place, weight});
  }
  return members;
}

Subset as_attributes(const Problem& problem, Subset columns, const std::string& where) {
  for (Member& member : columns) {
    const std::string& name = problem.source_names[member.attribute];
    member.attribute = problem.attribute_of[member.attribute];
    if (member.attribute >= 0) continue;
    for (const auto& [column, reason] : problem.dropped) {
      if (column == name) throw Error(ExitCode::usage, "{}: '{}' is left out ({})", where, name, reason);
    }
    throw Error(ExitCode::usage, "{}: '{}' is the target", where, name);
  }
  return columns;
}

void describe_problem(const Job& job, const Problem& problem, Json& document) {
  const Target& target = problem.target;
  document["input"] = {{"files", job.options.arguments()},
                       {"fingerprint", problem.fingerprint},
                       {"rows", problem.rows() + problem.rows_without_target + problem.rows_too_gappy +
                                    problem.rows_interpolated},
                       {"columns", problem.source_names.size()}};
  document["target"] = target.name;
  document["target_type"] = target.type == TargetType::none      ? "none"
                            : target.type == TargetType::classes ? "class"
                                                                 : "number";
  document["classes"] = target.type == TargetType::classes ? target.class_names.size() : 0;
  document["rows"] = problem.rows();
  document["rows_without_target"] = problem.rows_without_target;
  document["rows_too_gappy"] = problem.rows_too_gappy;
  document["filled_cells"] = problem.filled_cells;
  document["candidates"] = problem.attributes.columns.size();
  document["dropped"] = Json::object();
  // Appended, since a look-up in an ordered object is linear.
  for (const auto& [column, reason] : problem.dropped) {
    document["dropped"].get_ref<Json::object_t&>().emplace_back(column, reason);
  }
  document["notes"] = problem.notes;
}

}  // namespace roughcut
