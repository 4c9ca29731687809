#include "text/evaluation_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "text/selection_text.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

using Rows = std::vector<std::vector<std::string>>;

struct Heading {
  std::string key;
  std::string title;
  std::string_view format;
  bool with_spread = false;
};

std::string figure(const Json& result, const Heading& heading) {
  const auto shown = [&](const std::string& key) {
    return fmt::format(fmt::runtime(heading.format), result.at(key).get<double>());
  };
  if (result.at(heading.key).is_null()) return "";
  const bool spread = heading.with_spread && !result.at(heading.key + "_sd").is_null();
  return shown(heading.key) + (spread ? "±" + shown(heading.key + "_sd") : "");
}

const Json& least_noise(const Json& document) {
  return document.at("results").at(0).at("noise");
}

}  // namespace

std::string method_label(const Json& record) {
  const std::string method = record.at("method");
  const Json count = record.value("count", Json());
  return count.is_null() ? method : fmt::format("{} at {:.0f}", method, count.get<double>());
}

std::pair<std::string, std::string> main_figure(const Json& document) {
  const Json& first = document.at("results").at(0);
  if (first.contains("r2")) return {"r2", "R²"};
  if (first.contains("auc") && !first.at("auc").is_null()) return {"auc", "AUC"};
  return {"accuracy", "accuracy"};
}

std::vector<std::string> evaluation_verdicts(const Json& document) {
  const auto [key, title] = main_figure(document);
  const Json& results = document.at("results");
  std::vector<std::string> verdicts;
  for (const Json& all : results) {
    if (all.at("method") != "all" || all.at("noise") != least_noise(document) || all.at(key).is_null())
      continue;
    const Json* best = nullptr;
    for (const Json& one : results) {
      if (one.at("method") == "all" || one.at("model") != all.at("model") ||
          one.at("noise") != all.at("noise"))
        continue;
      if (best == nullptr || one.at(key) > best->at(key)) best = &one;
    }
    std::string verdict = fmt::format("{}: test {} ", all.at("model").get<std::string>(), title);
    if (best != nullptr) {
      verdict += fmt::format("{:.3f} with the {:.4g} that {} keeps, against ", best->at(key).get<double>(),
                             best->at("attributes").get<double>(), best->at("method").get<std::string>());
    }
    verdicts.push_back(verdict + fmt::format("{:.3f} with all {:g} attributes.", all.at(key).get<double>(),
                                             all.at("attributes").get<double>()));
  }
  return verdicts;
}

std::string evaluation_legend(const Json& document) {
  std::string text = fmt::format("From {}", document.at("design").get<std::string>());
  text += document.at("splits") == 1 ? "." : ": means over the test sets, ± their standard deviation.";
  if (document.contains("positive"))
    text += fmt::format(" The positive class is {}.", document.at("positive").get<std::string>());
  return text;
}

Rows comparison_rows(const Json& document) {
  const Json& results = document.at("results");
  std::vector<Heading> headings{{"noise", "noise", "{:g}"},
                                {"attributes", "attributes", "{:.1f}"},
                                {"auc", "AUC", "{:.3f}", true},
                                {"accuracy", "accuracy", "{:.3f}", true},
                                {"train_accuracy", "training", "{:.3f}"},
                                {"balanced_accuracy", "balanced", "{:.3f}"},
                                {"f1", "F1", "{:.3f}"},
                                {"pr_auc", "PR-AUC", "{:.3f}"},
                                {"lift", "lift", "{:.2f}"},
                                {"nmi", "NMI", "{:.3f}"},
                                {"r2", "R²", "{:.3f}", true},
                                {"rmse", "RMSE", "{:.4g}", true},
                                {"train_rmse", "training", "{:.4g}"},
                                {"rules", "rules", "{:.1f}"},
                                {"rule_length", "length", "{:.2f}"},
                                {"coverage", "coverage", "{:.3f}"},
                                {"stability", "stability", "{:.2f}"},
                                {"select_seconds", "select s", "{:.2f}"},
                                {"fit_seconds", "fit s", "{:.2f}"}};
  std::erase_if(headings, [&](const Heading& heading) {
    return std::all_of(results.begin(), results.end(), [&](const Json& result) {
      return result.value(heading.key, Json()).is_null() ||
             (heading.key == "noise" && result.at("noise") == 0);
    });
  });
  Rows rows{{"model", "method"}};
  for (const Heading& heading : headings) rows[0].push_back(heading.title);
  for (const Json& result : results) {
    rows.push_back({result.at("model").get<std::string>(), method_label(result)});
    for (const Heading& heading : headings) rows.back().push_back(figure(result, heading));
  }
  return rows;
}

Rows picks_rows(const Json& document) {
  constexpr std::size_t most_named = 24;
  std::map<std::string, std::map<std::string, int>> times;
  for (const Json& selection : document.at("selections")) {
    if (selection.at("noise") != least_noise(document)) continue;
    std::map<std::string, int>& chosen = times[method_label(selection)];
    for (const Json& name : selection.at("selected")) ++chosen[name];
  }
  Rows rows;
  for (const auto& [method, chosen] : times) {
    std::vector<std::pair<std::string, int>> order(chosen.begin(), chosen.end());
    std::stable_sort(order.begin(), order.end(),
                     [](const auto& a, const auto& b) { return a.second > b.second; });
    std::vector<std::string> items;
    for (std::size_t i = 0; i < std::min(order.size(), most_named); ++i)
      items.push_back(fmt::format("{} ({})", order[i].first, order[i].second));
    if (order.size() > most_named) items.push_back(fmt::format("and {} more", order.size() - most_named));
    rows.push_back({method, items.empty() ? "none" : fmt::to_string(fmt::join(items, ", "))});
  }
  return rows;
}

std::string evaluation_text(const Json& document) {
  std::string text;
  for (const std::string& verdict : evaluation_verdicts(document)) text += printable(verdict) + '\n';
  const Rows rows = comparison_rows(document);
  text += fmt::format("\n{}\n{}\n", printable(evaluation_legend(document)),
                      aligned_table(rows, "ll" + std::string(rows[0].size() - 2, 'r')));
  if (const Rows picks = picks_rows(document); !picks.empty())
    text += "Selected, and in how many training sets:\n" + aligned_table(picks, "ll") + '\n';
  return text + problem_text(document) + run_text(document);
}

}  // namespace roughcut
