#include "read/requests.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "error.hpp"
#include "read/scanner.hpp"

namespace roughcut {
namespace {

void force_types(const Options& options, const ColumnNames& names, std::vector<ColumnRequest>& requests) {
  for (const auto& [option, type] : {std::pair{"numeric", ColumnType::numeric},
                                     {"categorical", ColumnType::categorical},
                                     {"text", ColumnType::categorical}}) {
    std::vector<std::string> words = names.items(options.all(option));
    // A default comes from an earlier run, whose table may have had other columns.
    if (!options.given(option))
      std::erase_if(words, [&](const std::string& word) { return !names.is_header(word); });
    for (const std::string& word : words) {
      ColumnRequest& request = requests[names.find(word, fmt::format("--{}", option))];
      if (request.forced.value_or(type) != type) {
        throw Error(ExitCode::usage, "'{}' cannot be both --numeric and --{}", request.name, option);
      }
      request.forced = type;
    }
  }
}

}  // namespace

void make_distinct(std::vector<std::string>& names, std::vector<std::string>& notes) {
  std::unordered_map<std::string, std::size_t> repeats;
  for (const std::string& name : names) repeats.emplace(name, 0);
  std::map<std::string, std::vector<std::string>> renamed;
  for (std::string& name : names) {
    std::size_t& count = repeats.at(name);
    if (count++ == 0) continue;
    std::string other;
    for (--count; other.empty() || !repeats.emplace(other, 1).second; ++count)
      other = fmt::format("{}.{}", name, count);
    renamed[name].push_back(other);
    name = other;
  }
  std::vector<std::string> lines;
  lines.reserve(renamed.size());
  for (const auto& [name, others] : renamed)
    lines.push_back(fmt::format("'{}' becomes '{}'", name, fmt::join(others, "', '")));
  if (!lines.empty()) notes.push_back(fmt::format("where a name is given again, {}", fmt::join(lines, "; ")));
}

std::vector<ColumnRequest> requests_for(const Options& options, const std::vector<std::string>& names) {
  const ColumnNames places(names);
  std::vector<ColumnRequest> requests;
  requests.reserve(names.size());
  for (const std::string& name : names) requests.push_back({name});
  force_types(options, places, requests);
  // An unknown name is for the cleaning to report: this may be just one of a run's tables.
  const auto is_known = [&](const std::string& word) {
    return places.is_header(word) || !places.matching(word).empty() ||
           (!word.empty() && word.size() < 10 && std::all_of(word.begin(), word.end(), is_digit) &&
            std::stoul(word) - 1 < names.size());
  };
  for (const std::string& word : places.items(options.all("ignore"))) {
    if (is_known(word)) requests[places.find(word, "--ignore")].is_used = false;
  }
  if (options.has("target") && is_known(options.text("target")))
    requests[places.find(options.text("target"), "--target")].is_target = true;
  return requests;
}

}  // namespace roughcut
