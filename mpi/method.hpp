#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "command.hpp"
#include "problem.hpp"
#include "result/result_file.hpp"
#include "search/search.hpp"
#include "table/sparse.hpp"

namespace roughcut {

/// A value of `select --method`, registered under that name by its file in methods/.
struct Method {
  /// Options that it sets unless the user does.
  std::vector<std::pair<std::string, std::string>> defaults;
  /// Collective. Fills the coordinator's document, starting with `describe_selection` and `describe_problem`.
  /// The document's "kind" names the ResultView that prints it. May return a writer of the file's /state.
  std::function<StateAccess(Job&, Json& document)> run;
  /// Options of its own, if any. Groups of one title are listed once.
  std::vector<OptionGroup> options = {};
  /// Defaults that replace those above when there is no target.
  std::vector<std::pair<std::string, std::string>> defaults_without_target = {};
};

/// The pairs of a line such as "kernel=equal floor=0".
std::vector<std::pair<std::string, std::string>> parse_defaults(const std::string& line);

std::vector<std::string> method_names();

/// The options of these methods, each group once.
std::vector<OptionGroup> option_groups_of(const std::vector<std::string>& methods);

/// --method, with the registered names as its choices.
OptionSpec method_option();

/// Applies the defaults of the method that --method names.
const Method& apply_method(Options& options);

std::optional<std::size_t> count_of(const Options& options);

/// Throws unless the count lies between those of the required attributes and of the candidates. `noun` is
/// what the user calls one.
void check_count(std::optional<std::size_t> count, std::size_t required, std::size_t candidates,
                 std::string_view noun);

/// Collective. Loads and prepares the job's arguments, keeping the columns of --require, and fills in
/// the settings' `required`, `count` and `announce`. Given `sparse`, sparse files stay so.
Problem prepare_for_search(Job& job, SearchSettings& settings, SparseColumns* sparse = nullptr);

/// Adds the members' names under `key`, and their weights.
void describe_subset(const Subset& subset, const std::vector<std::string>& names, const std::string& key,
                     Json& document);

/// Adds kind "selection", selected, weights, value, steps, stop and whatever else the search found.
void describe_selection(const Selection& selection, const std::vector<std::string>& names, Json& document);

}  // namespace roughcut
