#include "crisp/discrete_table.hpp"

#include <nlohmann/json.hpp>

#include <unordered_map>

#include "crisp/block_sums.hpp"
#include "error.hpp"
#include "options/column_names.hpp"
#include "options/common.hpp"
#include "options/discrete.hpp"
#include "rules/rule_document.hpp"
#include "sparse_problem.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

void send_coding(const World& world, const Coding& coding) {
  std::vector<double> numbers = coding.points;
  numbers.insert(numbers.end(), {coding.fill, static_cast<double>(coding.kind)});
  std::vector<char> text;
  std::vector<std::size_t> ends;
  for (const std::string& category : coding.categories) {
    text.insert(text.end(), category.begin(), category.end());
    ends.push_back(text.size());
  }
  world.send(numbers, 0);
  world.send(text, 0);
  world.send(ends, 0);
}

Coding receive_coding(const World& world, int owner, const Column& column) {
  Coding coding{.name = column.name, .points = world.receive<double>(owner), .quantity = column.quantity};
  coding.kind = static_cast<Coding::Kind>(coding.points.back());
  coding.fill = coding.points.end()[-2];
  coding.points.resize(coding.points.size() - 2);
  const std::vector<char> text = world.receive<char>(owner);
  std::size_t start = 0;
  for (const std::size_t end : world.receive<std::size_t>(owner)) {
    coding.categories.emplace_back(text.data() + start, text.data() + end);
    start = end;
  }
  return coding;
}

/// Keeps these attributes, which ascend.
void restrict_to(Problem& problem, const std::vector<int>& kept) {
  DealtTable table{problem.rows(), {}, {}};
  std::vector<int> new_places(problem.attributes.columns.size(), -1);
  for (const int attribute : kept) {
    new_places[attribute] = static_cast<int>(table.columns.size());
    table.columns.push_back(std::move(problem.attributes.columns[attribute]));
    table.owners.push_back(problem.attributes.owners[attribute]);
  }
  problem.attributes = std::move(table);
  for (int& attribute : problem.attribute_of) attribute = attribute < 0 ? -1 : new_places[attribute];
}

Subset columns_named(const DealtTable& table, const std::vector<std::string>& names,
                     const std::string& result) {
  const ColumnNames columns(table.names());
  Subset members;
  for (const std::string& name : names) {
    if (!columns.is_header(name)) {
      throw Error(ExitCode::bad_data, "the table has no column '{}', which {} names{}", name, result,
                  suggestion(name, table.names()));
    }
    members.push_back({static_cast<int>(columns.find(name, "--from"))});
  }
  return members;
}

}  // namespace

DiscreteColumns discretize(const World& world, const Problem& problem, const DiscretizeSettings& settings,
                           const std::vector<Coding>& given, const SparseColumns& sparse) {
  const DealtTable& table = problem.attributes;
  std::unordered_map<std::string_view, const Coding*> known;
  for (const Coding& coding : given) known.emplace(coding.name, &coding);
  std::vector<const SparseRows*> listings(table.columns.size());
  for (std::size_t source = 0; source < sparse.size(); ++source) {
    if (const int attribute = problem.attribute_of[source]; attribute >= 0 && sparse[source].is_sparse())
      listings[attribute] = &sparse[source];
  }
  DiscreteColumns discrete{std::vector<Coding>(table.columns.size()),
                           std::vector<Codes>(table.columns.size())};
#pragma omp parallel for schedule(dynamic) if (table.rows * table.columns.size() > codes_worth_threads)
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    if (table.owners[place] != world.rank()) continue;
    const Column spread =
        listings[place] != nullptr ? dense_copy(table.columns[place], *listings[place]) : Column();
    const Column& column = listings[place] != nullptr ? spread : table.columns[place];
    const auto found = column.type == ColumnType::numeric ? known.find(column.name) : known.end();
    discrete.codings[place] =
        found != known.end() ? *found->second : learn_coding(column, problem.target.classes, settings);
    discrete.codings[place].quantity = column.quantity;
    discrete.codes[place] = coded(discrete.codings[place], column);
  }
  return discrete;
}

Shard deal_rows(const World& world, Problem& problem, std::vector<Codes> codes) {
  for (Column& column : problem.attributes.columns)
    column = {.name = column.name, .type = column.type, .quantity = column.quantity};
  return deal_rows(world, std::move(codes), problem.target.classes);
}

void gather_codings(const World& world, Problem& problem, std::vector<Coding>& codings, bool only_cuts) {
  std::size_t uncut = 0;
  for (std::size_t place = 0; place < codings.size(); ++place) {
    const int owner = problem.attributes.owners[place];
    Coding& coding = codings[place];
    if (only_cuts && coding.kind != Coding::Kind::intervals) coding = {};
    if (owner != 0 && owner == world.rank()) send_coding(world, coding);
    if (owner != 0 && world.is_coordinator()) {
      coding = receive_coding(world, owner, problem.attributes.columns[place]);
    }
    if (coding.kind == Coding::Kind::intervals && coding.points.empty()) ++uncut;
  }
  if (uncut == 0 || !world.is_coordinator()) return;
  problem.notes.push_back(fmt::format(
      "No cut was made in {}, whose numbers thus tell no rows apart; --discretize width cuts any that vary.",
      counted(uncut, "numeric column")));
}

GranularProblem load_granules(Job& job) {
  const Options& options = job.options;
  const DiscretizeSettings settings = discretizing_of(job.options);
  if (options.has("attributes") && options.has("from")) {
    throw Error(ExitCode::usage, "--attributes and --from both name the columns; give one of them");
  }
  EarlierChoice earlier;
  if (options.has("from")) job.world.together([&] { earlier = read_earlier_choice(options.text("from")); });
  if (options.given("discretize") || options.given("bins")) earlier.cuts.clear();
  SparseColumns sparse;
  LoadedTable loaded = load_table(job, options.arguments(), &sparse);
  job.end_phase("read");

  const Subset named = options.has("from") ? columns_named(loaded.table, earlier.names, options.text("from"))
                                           : parse_members(ColumnNames(loaded.table.names()),
                                                           options.all("attributes"), "--attributes");
  const std::vector<int> wanted = attributes_of(named);
  GranularProblem table{prepare(job, std::move(loaded), {wanted.begin(), wanted.end()}, sparse), {}, {}};
  Problem& problem = table.problem;
  if (options.has("from") || options.has("attributes")) {
    restrict_to(problem, attributes_of(
                             as_attributes(problem, named, options.has("from") ? "--from" : "--attributes")));
  }
  require_room_for_codes(job, problem, 1);
  DiscreteColumns discrete = discretize(job.world, problem, settings, earlier.cuts, sparse);
  table.codings = std::move(discrete.codings);
  gather_codings(job.world, problem, table.codings, false);
  table.granules = gather_granules(job.world, deal_rows(job.world, problem, std::move(discrete.codes)).table);
  job.end_phase("prepare");
  return table;
}

OptionGroup granule_options() {
  OptionGroup group = preparing_options();
  for (OptionSpec& spec : group.options) {
    if (spec.name == "missing")
      spec = {"missing", "value|mean", "a gap is a value of its own, or the column's mean", "value"};
  }
  std::erase_if(group.options, [](const OptionSpec& spec) {
    return spec.name == "group" || spec.name == "independent-rows";
  });
  return group;
}

void describe_granules(const Job& job, const GranularProblem& table, Json& document) {
  if (table.problem.target.type != TargetType::none) {
    const std::size_t positive = table.granules.positive_region();
    document["dependency"] = static_cast<double>(positive) / static_cast<double>(table.problem.rows());
    document["positive_region"] = positive;
  }
  describe_cuts(table.codings, document);
  describe_problem(job, table.problem, document);
}

std::vector<std::string> names_of(const Problem& problem, const std::vector<int>& attributes) {
  std::vector<std::string> names;
  names.reserve(attributes.size());
  for (const int attribute : attributes) names.push_back(problem.attributes.columns[attribute].name);
  return names;
}

}  // namespace roughcut
