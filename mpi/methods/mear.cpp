#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>

#include "checkpoint.hpp"
#include "context/columns.hpp"
#include "context/context_text.hpp"
#include "context/reduction.hpp"
#include "error.hpp"
#include "method.hpp"
#include "read/dates.hpp"
#include "rehearsal.hpp"

namespace roughcut::formal {
namespace {

/// The columns that cleaning must spare. A constant is an attribute like any other, which later rows may
/// lack, and the blanks between crosses are no gaps.
std::vector<std::size_t> columns_to_spare(const Job& job, const DealtTable& table,
                                          const std::vector<bool>& identifiers) {
  const std::vector<bool> yes_no = columns_where(job.world, table, is_yes_no);
  std::vector<bool> may_be_too_gappy(yes_no.size());
  if (job.options.number("max-missing", 0, 1) < 1) {
    may_be_too_gappy = columns_where(job.world, table,
                                     [](const Column& column) { return count_missing(column.values) > 0; });
  }
  std::vector<std::size_t> spared;
  for (std::size_t place = 0; place < yes_no.size(); ++place) {
    if (yes_no[place] || !(identifiers[place] || may_be_too_gappy[place])) spared.push_back(place);
  }
  return spared;
}

Scale scale_of_target(const Target& target, bool is_text) {
  Scale scale{.column = target.name, .is_text = is_text, .labels = target.class_names};
  if (target.type == TargetType::continuous) {
    scale.kind = Scale::Kind::intervals;
    // A class is named "[least, most]", in texts that give the very values back.
    for (const std::string& name : target.class_names) {
      const std::size_t start = name.find(',') + 2;
      const std::string most = name.substr(start, name.size() - start - 1);
      const std::optional<Moment> moment = parse_moment(most, DateOrder::ymd);
      scale.cuts.push_back(moment ? moment->seconds : std::strtod(most.c_str(), nullptr));
    }
    scale.cuts.pop_back();
  }
  return scale;
}

/// Collective. Reads, cleans and scales the table, which leaves the problem without cells.
Problem load_context(Job& job, ScaledTable& table) {
  LoadedTable loaded = load_table(job, job.options.arguments());
  table.row_names = std::move(loaded.row_names);
  job.end_phase("read");
  job.checkpoint->tie_to_data(loaded.fingerprint);
  table.rows = loaded.table.rows;
  const std::vector<bool> identifiers = columns_where(job.world, loaded.table, is_identifier);
  const std::size_t key = std::find(identifiers.begin(), identifiers.end(), true) - identifiers.begin();
  std::vector<std::string> keys =
      key < identifiers.size() ? cell_texts(job.world, loaded.table, key) : std::vector<std::string>();
  std::vector<std::string> text_columns;
  for (const Column& column : loaded.table.columns) {
    if (column.type == ColumnType::categorical) text_columns.push_back(column.name);
  }
  const std::vector<std::size_t> spared = columns_to_spare(job, loaded.table, identifiers);
  Problem problem = prepare(job, std::move(loaded), spared);

  if (!keys.empty() && problem.attribute_of[key] < 0 && problem.source_names[key] != problem.target.name) {
    table.row_names = std::move(keys);
    table.names_column = problem.source_names[key];
  }
  table.bins = static_cast<int>(job.options.whole("bins", 2, 10000));
  table.fill_gaps = problem.missing == MissingRule::mean;
  table.object_rows = problem.source_rows;
  table.left_out = problem.dropped;
  table.context = {BitMatrix(problem.rows(), 0), {}, job.options.flag("three-way")};
  if (const Target& target = problem.target; target.type != TargetType::none) {
    table.target =
        scale_of_target(target, std::count(text_columns.begin(), text_columns.end(), target.name) > 0);
    table.context.classes = target.classes;
  }
  problem.filled_cells = 0;
  table.add_columns(problem.attributes.columns.size(), [&](std::size_t place) {
    Column column = take_column(job.world, problem.attributes, place);
    if (table.fill_gaps && column.type == ColumnType::numeric && !is_yes_no(column))
      problem.filled_cells += count_missing(column.values);
    return column;
  });
  table.check_names();
  job.end_phase("scale");
  return problem;
}

StateAccess run(Job& job, Json& document) {
  if (job.options.choice<MissingRule>("missing") == MissingRule::any) {
    throw Error(ExitCode::usage, "--missing any does not apply to --method mear; take value or mean");
  }
  const std::optional<std::size_t> count = count_of(job.options);
  if (job.rehearsal != nullptr) job.rehearsal->every_rank_holds_all = true;
  CxtOutputs outputs(job);
  const auto state = std::make_shared<State>();
  const ScaledTable& table = state->table;
  const Problem problem = load_context(job, state->table);
  state->required = find_attributes(table, job.options.all("require"), "--require", problem.source_names);
  check_count(count, state->required.size(), table.attributes.size(), "attribute");

  const Reduction reduction = reduce(job, *state, count);
  outputs.write(job, *state);
  if (job.world.is_coordinator()) {
    describe_problem(job, problem, document);
    describe_reduction(reduction, table, document);
  }
  return [state](std::int64_t file) { write_state(file, *state); };
}

OptionGroup options() {
  OptionGroup group{"Formal contexts (mear)", cxt_options()};
  group.options.insert(group.options.begin(),
                       {"three-way", "", "granules must agree on absent attributes too"});
  return group;
}

const Registered<Method> method("mear", {{}, run, {options()}});
const Registered<ResultView> view("context", {context_text});

}  // namespace
}  // namespace roughcut::formal
