#include "rules/rule_document.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "error.hpp"
#include "json_object.hpp"
#include "result/read_soundly.hpp"
#include "result/result_file.hpp"
#include "result/selected_columns.hpp"
#include "table/cell_text.hpp"

namespace roughcut {
namespace {

constexpr std::array<std::string_view, 3> kind_names{"categories", "numbers", "intervals"};

std::string point_text(const Coding& coding, std::size_t place) {
  return cell_text({.name = {}, .quantity = coding.quantity}, coding.points[place]);
}

std::string value_text(const Coding& coding, Code code) {
  if (code == coding.gap()) return "(missing)";
  if (coding.kind == Coding::Kind::categories) return coding.categories[code];
  if (coding.kind == Coding::Kind::numbers) return point_text(coding, code);
  return (code == 0 ? "(-inf, " : fmt::format("({}, ", point_text(coding, code - 1))) +
         (code == coding.points.size() ? "inf)" : fmt::format("{}]", point_text(coding, code)));
}

std::string test_text(const Coding& coding, Code code) {
  const std::vector<double>& cuts = coding.points;
  if (code == coding.gap()) return coding.name + " is missing";
  if (coding.kind != Coding::Kind::intervals) return coding.name + " = " + value_text(coding, code);
  if (cuts.empty()) return coding.name + " is known";
  if (code == 0) return fmt::format("{} <= {}", coding.name, point_text(coding, 0));
  if (code == cuts.size()) return fmt::format("{} > {}", coding.name, point_text(coding, code - 1));
  return fmt::format("{} < {} <= {}", point_text(coding, code - 1), coding.name, point_text(coding, code));
}

double number_or_gap(const Json& value) {
  return value.is_null() ? missing_cell : value.get<double>();
}

Json describe_rule(const Rule& rule, const RuleSet& set, const std::vector<int>& stored_places) {
  Json values = object_with_room(rule.conditions.size());
  std::string text;
  std::vector<int> attributes;
  std::vector<Code> codes;
  for (const Condition condition : rule.conditions) {
    const Coding& coding = set.attributes[condition.attribute];
    // Appended, since a look-up in an ordered object is linear.
    values.get_ref<Json::object_t&>().emplace_back(coding.name, value_text(coding, condition.value));
    text += (text.empty() ? "" : " AND ") + test_text(coding, condition.value);
    attributes.push_back(stored_places[condition.attribute]);
    codes.push_back(condition.value);
  }
  Json record = object_with_room(10);
  record["if"] = std::move(values);
  record["then"] = set.class_names[rule.decision];
  record["support"] = rule.support;
  record["confidence"] = rule.confidence();
  record["coverage"] = static_cast<double>(rule.support) / static_cast<double>(set.class_rows[rule.decision]);
  record["matches"] = rule.matches;
  record["certain"] = rule.is_certain();
  record["text"] = text.empty() ? "true" : text;
  record["attributes"] = attributes;
  record["codes"] = codes;
  return record;
}

void require(bool sound, const char* fault) {
  if (!sound) throw std::invalid_argument(fault);
}

std::vector<double> ascending(const Json& points) {
  auto values = points.get<std::vector<double>>();
  require(std::is_sorted(values.begin(), values.end()), "an attribute's points are out of order");
  return values;
}

Coding coding_of(const Json& record) {
  const auto* kind = std::find(kind_names.begin(), kind_names.end(), record.at("kind").get<std::string>());
  require(kind != kind_names.end(), "an attribute is of an unknown kind");
  Coding coding{.name = record.at("name"),
                .kind = static_cast<Coding::Kind>(kind - kind_names.begin()),
                .fill = number_or_gap(record.at("fill"))};
  if (coding.kind == Coding::Kind::categories) {
    record.at("categories").get_to(coding.categories);
  } else {
    coding.points = ascending(record.at("points"));
  }
  return coding;
}

Rule rule_of(const Json& record, const RuleSet& set, const std::unordered_map<std::string, int>& classes) {
  const auto decision = classes.find(record.at("then"));
  require(decision != classes.end(), "a rule has an unknown class");
  Rule rule{{}, decision->second, record.at("matches"), record.at("support")};
  require(rule.support > 0 && rule.support <= rule.matches, "a rule's counts disagree");
  for (std::size_t i = 0; i < record.at("attributes").size(); ++i) {
    const std::size_t attribute = record.at("attributes").at(i);
    const std::size_t code = record.at("codes").at(i);
    require(attribute < set.attributes.size() && code <= set.attributes[attribute].gap(),
            "a rule tests an unknown attribute or value");
    rule.conditions.push_back({static_cast<int>(attribute), static_cast<Code>(code)});
  }
  return rule;
}

}  // namespace

void describe_rules(const RuleSet& set, Json& document) {
  std::vector<int> stored_places(set.attributes.size(), -1);
  for (const Rule& rule : set.rules) {
    for (const Condition condition : rule.conditions) stored_places[condition.attribute] = 0;
  }
  Json attributes = Json::array();
  for (std::size_t place = 0; place < set.attributes.size(); ++place) {
    if (stored_places[place] < 0) continue;
    stored_places[place] = static_cast<int>(attributes.size());
    const Coding& coding = set.attributes[place];
    attributes.push_back({{"name", coding.name},
                          {"kind", kind_names.at(static_cast<std::size_t>(coding.kind))},
                          {"categories", coding.categories},
                          {"points", coding.points},
                          {"fill", or_null(coding.fill)}});
  }
  Json rules = Json::array();
  for (const Rule& rule : set.rules) rules.push_back(describe_rule(rule, set, stored_places));
  document["rules"] = std::move(rules);
  document["attributes"] = std::move(attributes);
  document["class_names"] = set.class_names;
  document["class_rows"] = set.class_rows;
}

StoredRules read_rules(const Json& document, const std::string& path) {
  return read_soundly(path, [&] {
    if (document.at("kind") != "rules") {
      throw Error(ExitCode::bad_data, "{} holds no rules; 'roughcut rules DATA --from {}' makes them", path,
                  path);
    }
    StoredRules set;
    set.target = document.at("target");
    set.continuous_target = document.at("target_type") == "number";
    document.at("options").get_to(set.cell_options);
    for (const Json& record : document.at("attributes")) set.attributes.push_back(coding_of(record));
    document.at("class_names").get_to(set.class_names);
    document.at("class_rows").get_to(set.class_rows);
    require(!set.class_names.empty() && set.class_names.size() == set.class_rows.size(),
            "its classes disagree");
    std::unordered_map<std::string, int> classes;
    for (std::size_t c = 0; c < set.class_names.size(); ++c) classes.emplace(set.class_names[c], c);
    for (const Json& record : document.at("rules")) set.rules.push_back(rule_of(record, set, classes));
    return set;
  });
}

void describe_tree(const Tree& tree, const RuleSet& set, Json& document) {
  Json nodes = Json::array();
  for (const TreeNode& node : tree) {
    const Coding* tested = node.branch ? &set.attributes[node.branch->attribute] : nullptr;
    nodes.push_back({{"depth", node.depth},
                     {"text", tested != nullptr ? test_text(*tested, node.branch->value) : ""},
                     {"value", tested != nullptr ? value_text(*tested, node.branch->value) : ""},
                     {"leaf", !node.split},
                     {"split", node.split ? set.attributes[*node.split].name : ""},
                     {"then", set.class_names[node.decision]},
                     {"rows", node.rows},
                     {"support", node.support}});
  }
  document["tree"] = std::move(nodes);
}

void describe_cuts(const std::vector<Coding>& codings, Json& document) {
  Json cuts = Json::array();
  for (const Coding& coding : codings) {
    if (coding.kind != Coding::Kind::intervals) continue;
    std::vector<std::string> texts;
    for (std::size_t place = 0; place < coding.points.size(); ++place)
      texts.push_back(point_text(coding, place));
    cuts.push_back({{"attribute", coding.name},
                    {"points", coding.points},
                    {"texts", texts},
                    {"fill", or_null(coding.fill)}});
  }
  document["cuts"] = std::move(cuts);
}

EarlierChoice read_earlier_choice(const std::string& path) {
  const Json document = read_result(path);
  return read_soundly(path, [&] {
    EarlierChoice choice{{}, {}, path};
    if (document.contains("selected")) {
      choice.names = selected_columns(document, path);
    } else if (document.contains("reducts") && !document.at("reducts").empty()) {
      document.at("reducts").front().get_to(choice.names);
    } else if (document.contains("rules")) {
      for (const Json& record : document.at("attributes")) choice.names.push_back(record.at("name"));
    } else {
      throw Error(ExitCode::bad_data, "{} holds no selection, reduct or rules", path);
    }
    for (const Json& record : document.value("cuts", Json::array())) {
      choice.cuts.push_back({.name = record.at("attribute"),
                             .kind = Coding::Kind::intervals,
                             .points = ascending(record.at("points")),
                             .fill = number_or_gap(record.at("fill"))});
    }
    return choice;
  });
}

}  // namespace roughcut
