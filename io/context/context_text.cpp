#include "context/context_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <map>

#include "text/selection_text.hpp"
#include "text/words.hpp"

namespace roughcut::formal {
namespace {

using Texts = std::vector<std::string>;

std::string listed(const Json& names) {
  return names.empty() ? "none" : printable(fmt::to_string(fmt::join(names.get<Texts>(), ", ")));
}

/// Entropies get decimals, and counts none.
std::string amount(const Json& document, const Json& value) {
  const double number = value.get<double>();
  if (document.at("measure") != "entropy") return fmt::format("{:.0f}", number);
  return number > 0 && number < 1e-4 ? fmt::format("{:.2e}", number) : fmt::format("{:.6f}", number);
}

std::string update_text(const Json& update) {
  return fmt::format(
      "Entered the reduct: {}\nLeft the reduct: {}\n\nNew attributes: {}\nDropped attributes: {}\n"
      "Added {} and dropped {}.\n",
      listed(update.at("entered")), listed(update.at("left")), listed(update.at("added_attributes")),
      listed(update.at("dropped_attributes")), counted(update.at("added_rows").get<std::size_t>(), "row"),
      update.at("dropped_rows").get<std::size_t>());
}

std::string significance_text(const Json& document) {
  std::map<std::string, std::string> roles;
  std::size_t picks = 0;
  for (const Json& step : document.at("steps")) {
    std::string& role = roles[step.at("attribute")];
    if (step.at("action") == "remove") {
      role += ", then pruned";
    } else if (step.at("action") == "require") {
      role = "required";
    } else if (step.at("note") == "core") {
      role = "core";
    } else {
      role = fmt::format("pick {}{}", ++picks,
                         step.at("past_rule").get<bool>() ? ", past the stopping rule" : "");
    }
  }
  std::vector<Texts> rows{{"attribute", "inner", "outer", ""}};
  for (const Json& entry : document.at("significance")) {
    rows.push_back({entry.at("attribute"), amount(document, entry.at("inner")),
                    amount(document, entry.at("outer")), roles[entry.at("attribute")]});
  }
  return "\nSignificance, inner to all attributes and outer to the core:\n" + aligned_table(rows, "lrrl");
}

}  // namespace

std::string context_text(const Json& document) {
  std::string text =
      fmt::format("Selected {} of {}{}: {}\n", document.at("selected").size(),
                  counted(document.at("candidates").get<std::size_t>(), "attribute"),
                  document.at("three_way").get<bool>() ? ", three-way" : "", listed(document.at("selected")));
  if (document.contains("core"))
    text += fmt::format("Core of {}: {}\n", document.at("core").size(), listed(document.at("core")));
  if (document.contains("update")) text += update_text(document.at("update"));
  if (document.contains("significance")) text += significance_text(document);
  text +=
      fmt::format("\n{} {}, against {} with all attributes.\nStopped: {}.\n\n",
                  document.at("measure") == "entropy" ? "Entropy:" : "Objects of other classes in granules:",
                  amount(document, document.at("value")), amount(document, document.at("full_value")),
                  printable(document.at("stop").get<std::string>()));
  text += fmt::format("The context has {}.\n",
                      counted(document.at("distinct_objects").get<std::size_t>(), "distinct object"));
  return text + problem_text(document) + run_text(document);
}

}  // namespace roughcut::formal
