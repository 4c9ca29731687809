#include "text/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "error.hpp"
#include "result/read_soundly.hpp"
#include "result/result_file.hpp"
#include "text/selection_text.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

using Names = std::vector<std::string>;

Json summary_of(const std::string& path, const std::set<std::string>& settings) {
  const Json result = read_result(path);
  if (!result.contains("selected"))
    throw Error(ExitCode::usage, "{} holds no selection, so it cannot be compared; show it alone", path);
  return read_soundly(path, [&]() -> Json {
    std::map<std::string, std::string> options = result.at("options");
    std::erase_if(options, [&](const auto& option) { return !settings.contains(option.first); });
    return {{"file", path},
            {"method", result.value("method", result.at("command").get<std::string>())},
            {"options", options},
            {"selected", result.at("selected").get<Names>()},
            {"weights", result.at("weights")},
            {"measure", result.value("measure", "")},
            {"value", result.at("value")},
            {"estimated", result.value("estimated", false)},
            {"rows", result.at("rows").get<std::size_t>()},
            {"fingerprint", result.at("input").at("fingerprint")},
            {"ranks", result.at("ranks").get<int>()},
            {"seconds", result.at("seconds").at("total").get<double>()}};
  });
}

/// Methods differ in many defaults, so a result is set only against others of its method.
std::string distinguishing_options(const Json& result, const Json& all) {
  Names settings;
  for (const auto& option : result.at("options").items()) {
    const auto differs = [&](const Json& other) {
      return other.at("method") == result.at("method") &&
             other.at("options").value(option.key(), Json()) != option.value();
    };
    if (std::any_of(all.begin(), all.end(), differs))
      settings.push_back(option.key() + '=' + option.value().get<std::string>());
  }
  return fmt::to_string(fmt::join(settings, " "));
}

bool vary_in(const Json& results, const char* key) {
  return std::any_of(results.begin(), results.end(),
                     [&](const Json& result) { return result.at(key) != results.front().at(key); });
}

}  // namespace

Json compare_results(const std::vector<std::string>& paths, const std::set<std::string>& settings) {
  Json results = Json::array();
  for (const std::string& path : paths) results.push_back(summary_of(path, settings));
  Names common = results.front().at("selected");
  for (const Json& result : results) {
    const std::set<std::string> selected = result.at("selected");
    std::erase_if(common, [&](const std::string& name) { return !selected.contains(name); });
  }
  return {{"kind", "comparison"}, {"results", results}, {"common", common}};
}

std::string comparison_text(const Json& comparison) {
  const Json& results = comparison.at("results");
  std::vector<Names> rows{
      {"result", "method", "rows", "measure", "value", "seconds", "ranks", "kept", "selected"}};
  for (const Json& result : results) {
    const std::string options = distinguishing_options(result, results);
    rows.push_back(
        {result.at("file"), result.at("method").get<std::string>() + (options.empty() ? "" : " " + options),
         result.at("rows").dump(), result.at("measure"),
         fmt::format("{}{}", result.at("estimated").get<bool>() ? "~" : "", figure(result.at("value"))),
         fmt::format("{:.2f}", result.at("seconds").get<double>()), result.at("ranks").dump(),
         std::to_string(result.at("selected").size()),
         weighted_names(result.at("selected"), result.at("weights"))});
  }
  const Names common = comparison.at("common");
  std::string text = aligned_table(rows, "llrlrrrrl") + "\nSelected by all: " +
                     (common.empty() ? "none" : printable(fmt::to_string(fmt::join(common, ", ")))) + ".\n";
  if (vary_in(results, "fingerprint")) text += "These results come from different tables.\n";
  if (vary_in(results, "measure"))
    text += "Values of different measures cannot be compared; 'roughcut evaluate' compares selections.\n";
  return text;
}

}  // namespace roughcut
