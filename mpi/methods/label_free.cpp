#include <nlohmann/json.hpp>

#include "error.hpp"
#include "filters/attribute_clusters.hpp"
#include "filters/filter_job.hpp"
#include "filters/mfsc.hpp"
#include "filters/term_strength.hpp"
#include "options/common.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

OptionGroup linking_options() {
  return {"Clustering attributes (mfsc and fsfc)",
          {{"link", "SU", "the SU with a cluster's leader at which an attribute joins it", "0.1"}}};
}

OptionGroup mfsc_options() {
  return {"MFSC",
          {
              {"spaces", "NAME=COLS", "a feature space, such as log=hour,7-9,agent_*; others are found", "",
               true},
              {"row-clusters", "K", "the most clusters of rows in a space", "16"},
              {"min-vote", "SU", "st: a vote below this counts 0", "0.01"},
              {"redundancy", "SU", "drop an attribute that has this SU with a better-voted survivor", "0.15"},
              {"rounds", "N", "the most rounds of voting", "20"},
          }};
}

OptionGroup term_strength_options() {
  return {"Term strength",
          {
              {"cosine", "C", "rows whose sets of terms are at least this alike are related", "0.25"},
              {"query-rows", "N", "compare a seeded sample of at most this many rows with all rows", "2000"},
          }};
}

/// The places that one item of --spaces names: a column, a range of positions, or the start of names and *.
std::vector<std::size_t> places_named(const std::string& item, const ColumnNames& columns,
                                      const std::vector<std::string>& headers) {
  std::vector<std::size_t> places;
  const std::vector<std::string> ends = split(item, '-');
  if (columns.is_header(item)) return {columns.find(item, "--spaces")};
  if (item.ends_with('*')) {
    const std::string start = item.substr(0, item.size() - 1);
    for (std::size_t place = 0; place < headers.size(); ++place) {
      if (headers[place].starts_with(start)) places.push_back(place);
    }
  } else if (ends.size() == 2 && item.find_first_not_of("0123456789-") == std::string::npos) {
    const std::size_t last = columns.find(ends[1], "--spaces");
    for (std::size_t place = columns.find(ends[0], "--spaces"); place <= last; ++place)
      places.push_back(place);
  } else {
    places.push_back(columns.find(item, "--spaces"));
  }
  if (places.empty()) throw Error(ExitCode::usage, "--spaces: '{}' names no column", item);
  return places;
}

/// Those of --spaces, and one for each other column of --text.
std::vector<FeatureSpace> named_spaces(const Options& options, const FilterJob& work) {
  const std::vector<std::string>& headers = work.source_names();
  const ColumnNames columns(headers);
  std::vector<FeatureSpace> spaces;
  std::vector<int> space_of(headers.size(), nobody);
  for (const std::string& value : options.all("spaces")) {
    for (const std::string& text : split(value, ';')) {
      const std::size_t equals =
          columns.is_header(split(text, ',').front()) ? std::string::npos : text.find('=');
      const auto space = static_cast<int>(spaces.size());
      spaces.push_back(
          {equals == std::string::npos ? fmt::format("space {}", space + 1) : text.substr(0, equals), {}});
      for (const std::string& item : columns.items({text.substr(equals + 1)})) {
        for (const std::size_t place : places_named(item, columns, headers)) {
          if (space_of[place] != nobody && space_of[place] != space) {
            throw Error(ExitCode::usage, "--spaces: '{}' is in both {} and {}", headers[place],
                        spaces[space_of[place]].name, spaces.back().name);
          }
          space_of[place] = space;
        }
      }
    }
  }
  for (const std::size_t place : work.text_columns) {
    if (space_of[place] != nobody) continue;
    space_of[place] = static_cast<int>(spaces.size());
    spaces.push_back({headers[place], {}});
  }
  for (int attribute = 0; attribute < std::ssize(work.sources); ++attribute) {
    if (const int space = space_of[work.sources[attribute]]; space != nobody)
      spaces[space].attributes.push_back(attribute);
  }
  return spaces;
}

StateAccess run_mfsc(Job& job, Json& document) {
  const Options& options = job.options;
  MfscSettings method{.link = options.number("link", 0, 1),
                      .redundancy = options.number("redundancy", 0, 1),
                      .least_vote = options.number("min-vote", 0, 1),
                      .row_clusters = options.whole("row-clusters", 2, 256),
                      .most_rounds = options.whole("rounds", 1, 1'000'000),
                      .seed = seed_of(options)};
  FilterJob work(job, FilterInput::label_free);
  method.spaces = named_spaces(options, work);
  const MfscResult result = mfsc(work.table(), method, work.settings);
  work.describe(result.filtered, "votes", "first round", document);
  if (!job.world.is_coordinator()) return {};
  for (const char* key : {"clusters", "spaces", "votes"}) document.emplace(key, Json::array());
  for (const FeatureSpace& space : result.spaces) {
    document["spaces"].push_back({{"name", space.name}, {"attributes", work.names_of(space.attributes)}});
  }
  for (const Member& member : result.filtered.selection.chosen) {
    for (const Vote& vote : result.votes[member.attribute]) {
      document["votes"].push_back({{"attribute", work.names[member.attribute]},
                                   {"space", result.spaces[vote.space].name},
                                   {"vote", vote.value}});
    }
  }
  document["survivors"] = result.survivors;
  return {};
}

StateAccess run_fsfc(Job& job, Json& document) {
  const double link = job.options.number("link", 0, 1);
  FilterJob work(job, FilterInput::label_free);
  work.describe(fsfc(work.table(), link, work.settings), "SU in cluster", "SU with all", document);
  return {};
}

StateAccess run_ufs_mi(Job& job, Json& document) {
  FilterJob work(job, FilterInput::label_free);
  work.describe(ufs_mi(work.table(), work.settings), "UFS-MI", "relevance", document);
  return {};
}

StateAccess run_term_strength(Job& job, Json& document) {
  const TermStrengthSettings method{job.options.number("cosine", 0.001, 1),
                                    job.options.whole("query-rows", 1, 2'000'000'000), seed_of(job.options)};
  FilterJob work(job, FilterInput::terms);
  const TermStrengths result = term_strength(work.table(), method, work.settings);
  work.describe(result.filtered, "strength", "strength", document);
  document["query_rows"] = result.query_rows;
  document["related_pairs"] = result.related_pairs;
  return {};
}

const Registered<Method> mfsc_method("mfsc", filter_method(FilterInput::label_free, run_mfsc,
                                                           {mfsc_options(), linking_options()}));
const Registered<Method> fsfc_method("fsfc",
                                     filter_method(FilterInput::label_free, run_fsfc, {linking_options()}));
const Registered<Method> ufs_mi_method("ufs-mi", filter_method(FilterInput::label_free, run_ufs_mi));
const Registered<Method> term_strength_method("term-strength",
                                              filter_method(FilterInput::terms, run_term_strength,
                                                            {term_strength_options()}));

}  // namespace
}  // namespace roughcut
