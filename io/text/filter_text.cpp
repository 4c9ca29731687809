#include "text/filter_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <map>

#include "text/selection_text.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t most_listed = 8;

std::string six_places(const Json& value) {
  return fmt::format("{:.6f}", value.get<double>());
}

std::string shortened(std::vector<std::string> items) {
  if (items.size() > most_listed + 1) {
    items[most_listed] = fmt::format("and {} more", items.size() - most_listed);
    items.resize(most_listed + 1);
  }
  return fmt::to_string(fmt::join(items, ", "));
}

std::string picks_text(const Json& document) {
  std::map<std::string, std::string> relevance;
  for (const Json& one : document.at("scores"))
    relevance[one.at("attribute")] = six_places(one.at("relevance"));
  std::map<std::string, std::vector<std::string>> votes;
  for (const Json& vote : document.value("votes", Json::array())) {
    votes[vote.at("attribute")].push_back(
        fmt::format("{} {:.3f}", vote.at("space").get<std::string>(), vote.at("vote").get<double>()));
  }
  const bool has_both = document.at("relevance_measure") != document.at("measure");
  Rows rows{{"step", "attribute", document.at("measure"), has_both ? document.at("relevance_measure") : "",
             votes.empty() ? "" : "by space", ""}};
  for (const Json& step : document.at("steps")) {
    const std::string name = step.at("attribute");
    rows.push_back({std::to_string(rows.size()), name, six_places(step.at("value")),
                    has_both ? relevance.at(name) : "", shortened(votes[name]),
                    step.at("action") == "require"     ? "required"
                    : step.at("past_rule").get<bool>() ? "past the stopping rule"
                                                       : ""});
  }
  return '\n' + aligned_table(rows, "rlrrll");
}

std::string spaces_text(const Json& spaces) {
  Rows rows{{"space", "size", "attributes"}};
  for (const Json& space : spaces) {
    rows.push_back({space.at("name"), std::to_string(space.at("attributes").size()),
                    shortened(space.at("attributes").get<std::vector<std::string>>())});
  }
  return "\nFeature spaces:\n" + aligned_table(rows, "lrl");
}

std::string clusters_text(const Json& clusters, const std::string& measure) {
  Rows rows{{"key", measure, "size", "other members"}};
  for (const Json& cluster : clusters) {
    const Json& members = cluster.at("members");
    const Json& scores = cluster.at("scores");
    std::vector<std::string> others;
    for (std::size_t i = 1; i < members.size(); ++i) {
      others.push_back(
          fmt::format("{} {:.3f}", members.at(i).get<std::string>(), scores.at(i).get<double>()));
    }
    rows.push_back(
        {cluster.at("key"), six_places(scores.at(0)), std::to_string(members.size()), shortened(others)});
  }
  return "\nClusters of attributes:\n" + aligned_table(rows, "lrrl");
}

}  // namespace

std::string filter_text(const Json& document) {
  const Json& selected = document.at("selected");
  const std::string candidates = counted(document.at("candidates").get<std::size_t>(), "attribute");
  std::string text = fmt::format("Selected none of {}.\n", candidates);
  if (!selected.empty()) {
    text = fmt::format("Selected {} of {}: {}\n{}", selected.size(), candidates,
                       weighted_names(selected, document.at("weights")), picks_text(document));
  }
  if (!document.value("clusters", Json()).empty())
    text += clusters_text(document.at("clusters"), document.at("measure"));
  if (!document.value("spaces", Json()).empty()) text += spaces_text(document.at("spaces"));
  text += fmt::format("\nStopped: {}.\n", printable(document.at("stop").get<std::string>()));
  if (document.contains("survivors")) {
    text += fmt::format("Attributes left after each round: {}.\n",
                        fmt::join(document.at("survivors").get<std::vector<std::size_t>>(), ", "));
  }
  if (document.contains("related_pairs")) {
    text += fmt::format("Compared {} with all others, and found {}.\n",
                        counted(document.at("query_rows").get<std::size_t>(), "row"),
                        counted(document.at("related_pairs").get<std::size_t>(), "related pair"));
  }
  return text + '\n' + problem_text(document) + run_text(document);
}

}  // namespace roughcut
