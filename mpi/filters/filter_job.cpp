#include "filters/filter_job.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "checkpoint.hpp"
#include "crisp/discrete_table.hpp"
#include "error.hpp"
#include "filters/dealt_variables.hpp"
#include "filters/text_terms.hpp"
#include "options/common.hpp"
#include "options/discrete.hpp"
#include "rules/rule_document.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

OptionGroup text_options() {
  return {"Text (filters and label-free methods)",
          {
              {"text", "COLS", "split these columns of free text or URLs into terms", "", true},
              {"min-documents", "N", "leave out the terms that fewer rows have", "2"},
          }};
}

template <class Values, class Value>
bool has(const Values& values, const Value& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

std::size_t least_documents(const Options& options) {
  return options.whole("min-documents", 1, 1'000'000'000);
}

DiscretizeSettings check_options(Options& options, FilterInput input) {
  const std::string& method = options.text("method");
  if (input == FilterInput::with_target && !names_target(options)) {
    throw Error(ExitCode::usage, "{} needs --target COL; mfsc, fsfc, ufs-mi and term-strength need none",
                method);
  }
  if (options.choice<MissingRule>("missing") == MissingRule::any) {
    throw Error(ExitCode::usage, "{} counts values, so --missing must be value or mean", method);
  }
  least_documents(options);
  if (input == FilterInput::terms) return {};
  DiscretizeSettings cutting = discretizing_of(options);
  if (input == FilterInput::label_free && cutting.method == Discretizer::mdl) {
    if (options.given("discretize"))
      throw Error(ExitCode::usage, "{} reads no labels, so it cannot cut by mdl", method);
    options.set_default("discretize", "frequency");
    cutting.method = Discretizer::frequency;
  }
  return cutting;
}

/// The words of --require that name no term.
std::vector<std::string> required_columns(const Options& options, const ColumnNames& columns) {
  std::vector<std::string> words = columns.items(options.all("require"));
  std::erase_if(words, [&](const std::string& word) {
    return options.has("text") && !columns.is_header(word) && has(word, '=');
  });
  return words;
}

}  // namespace

Method filter_method(FilterInput input, std::function<StateAccess(Job&, Json&)> run,
                     std::vector<OptionGroup> own) {
  if (input != FilterInput::terms) own.push_back(discretizing_options());
  own.push_back(text_options());
  return {{}, std::move(run), std::move(own)};
}

FilterJob::FilterJob(Job& job, FilterInput input) : job_(job) {
  const DiscretizeSettings cutting = check_options(job.options, input);
  settings.count = count_of(job.options);
  settings.announce = [&job](const std::string& task) { job.console.begin(task); };
  settings.progress = [&job](double share) { job.console.progress(share); };
  load(input);
  if (input != FilterInput::with_target && !problem_.target.name.empty()) {
    problem_.notes.push_back(
        fmt::format("{} sets the target aside, and selects without it.", job.options.text("method")));
  }
  peers_ = std::make_unique<RankPeers>(job.world, problem_.rows());
  peers_->journal = job.checkpoint.get();
  table_ = std::make_unique<InformationTable>(*peers_, make_attributes(input, cutting));
  find_required();
  check_count(settings.count, settings.required.size(), names.size(),
              text_columns.empty() ? "column" : "attribute");
  job.end_phase("prepare");
}

void FilterJob::load(FilterInput input) {
  const Options& options = job_.options;
  LoadedTable loaded = load_table(job_, options.arguments(), &sparse_);
  job_.end_phase("read");
  job_.checkpoint->tie_to_data(loaded.fingerprint);
  const ColumnNames columns(loaded.table.names());
  text_columns = columns.find_all(options.all("text"), "--text");
  std::vector<std::size_t> wanted = columns.find_all(required_columns(options, columns), "--require");
  Subset named;
  for (const std::size_t place : wanted) named.push_back({static_cast<int>(place)});
  Subset texts;
  for (const std::size_t place : text_columns) {
    const Column& column = loaded.table.columns[place];
    if (column.type != ColumnType::categorical) {
      throw Error(ExitCode::bad_data, "--text: '{}' holds numbers, not text", column.name);
    }
    if (has(wanted, place)) {
      throw Error(ExitCode::usage, "--require: '{0}' is split into terms; name one as {0}=term", column.name);
    }
    texts.push_back({static_cast<int>(place)});
  }
  wanted.insert(wanted.end(), text_columns.begin(), text_columns.end());
  problem_ = prepare(job_, std::move(loaded), wanted, sparse_, input != FilterInput::with_target);
  as_attributes(problem_, named, "--require");
  as_attributes(problem_, texts, "--text");
}

std::vector<Variable> FilterJob::make_attributes(FilterInput input, const DiscretizeSettings& cutting) {
  DealtTable& table = problem_.attributes;
  std::vector<std::size_t> source_of;
  for (std::size_t place = 0; place < problem_.attribute_of.size(); ++place) {
    if (problem_.attribute_of[place] >= 0) source_of.push_back(place);
  }
  codings_.resize(table.columns.size());
  std::vector<Variable> coded = deal_variables(*peers_, table, [&](std::size_t place) {
    if (has(text_columns, source_of[place])) return Variable();
    const Column column = std::exchange(
        table.columns[place], {.name = table.columns[place].name, .quantity = table.columns[place].quantity});
    const SparseRows sparse = std::exchange(sparse_[source_of[place]], {});
    return input == FilterInput::terms
               ? code_by_presence(column, sparse)
               : code_by_value(column, sparse, problem_.target.classes, cutting, codings_[place]);
  });
  gather_codings(job_.world, problem_, codings_, true);

  std::vector<Variable> attributes;
  for (std::size_t place = 0; place < coded.size(); ++place) {
    Column& column = table.columns[place];
    if (has(text_columns, source_of[place])) {
      if (const SparseRows& sparse = sparse_[source_of[place]]; sparse.is_sparse())
        column = dense_copy(column, sparse);
      const std::size_t least = least_documents(job_.options);
      Terms terms = find_terms(*peers_, column, table.owners[place], least);
      for (const std::string& word : terms.words) names.push_back(column.name + '=' + word);
      std::move(terms.presence.begin(), terms.presence.end(), std::back_inserter(attributes));
      problem_.notes.push_back(fmt::format("'{}' gave {}, and {} more in fewer than {} (--min-documents).",
                                           column.name, counted(terms.words.size(), "term"), terms.too_rare,
                                           counted(least, "row")));
    } else {
      names.push_back(column.name);
      attributes.push_back(std::move(coded[place]));
    }
    sources.resize(names.size(), source_of[place]);
  }
  return attributes;
}

void FilterJob::find_required() {
  if (!job_.options.has("require")) return;
  const ColumnNames columns(problem_.source_names);
  const ColumnNames attributes(names);
  for (std::string word : columns.items(job_.options.all("require"))) {
    if (!has(word, '=')) word = problem_.source_names[columns.find(word, "--require")];
    const Member member{static_cast<int>(attributes.find(word, "--require"))};
    if (!has(settings.required, member)) settings.required.push_back(member);
  }
}

Counted FilterJob::target() const {
  const auto own = std::span(problem_.target.classes).subspan(peers_->first_row, peers_->own_rows);
  return table_->count(Variable(
      {std::vector<Code>(own.begin(), own.end()), static_cast<Code>(problem_.target.class_names.size())}));
}

std::vector<std::string> FilterJob::names_of(const std::vector<int>& attributes) const {
  std::vector<std::string> listed;
  listed.reserve(attributes.size());
  for (const int attribute : attributes) listed.push_back(names[attribute]);
  return listed;
}

void FilterJob::describe(const Filtered& filtered, const std::string& measure,
                         const std::string& relevance_measure, Json& document) {
  job_.end_phase("search");
  if (!job_.world.is_coordinator()) return;
  describe_selection(filtered.selection, names, document);
  document["kind"] = "filter";
  document["measure"] = measure;
  document["relevance_measure"] = relevance_measure;
  if (!text_columns.empty()) {
    std::vector<std::string> columns;
    for (const Member& member : filtered.selection.chosen) {
      const std::string& column = problem_.source_names[sources[member.attribute]];
      if (!has(columns, column)) columns.push_back(column);
    }
    document["selected_columns"] = columns;
  }
  Json scores = Json::array();
  for (int attribute = 0; attribute < table_->size(); ++attribute) {
    const int cover = filtered.covered_by[attribute];
    scores.push_back({{"attribute", names[attribute]},
                      {"entropy", table_->entropy(attribute)},
                      {"relevance", filtered.relevance[attribute]},
                      {"score", filtered.scores[attribute]},
                      {"covered_by", cover == nobody ? "" : names[cover]}});
  }
  document["scores"] = std::move(scores);
  for (const std::vector<int>& cluster : filtered.clusters) {
    std::vector<double> own_scores;
    own_scores.reserve(cluster.size());
    for (const int member : cluster) own_scores.push_back(filtered.scores[member]);
    document["clusters"].push_back(
        {{"key", names[cluster.front()]}, {"members", names_of(cluster)}, {"scores", own_scores}});
  }
  describe_cuts(codings_, document);
  describe_problem(job_, problem_, document);
  document["candidates"] = names.size();
}

}  // namespace roughcut
