#pragma once

#include <string>

#include "json.hpp"

/// The results of the crisp commands, for people and for other programs.
namespace roughcut {

/// A selection with its core, dependency, approximations and cuts.
std::string reduct_text(const Json& document);
std::string all_reducts_text(const Json& document);

std::string rules_text(const Json& document);
std::string rules_csv(const Json& document);
/// ID3's tree in Graphviz's language.
std::string tree_dot(const Json& document);

/// How the rows came by their predictions, and how many are right if the table has the target.
std::string predictions_summary(const Json& document);

}  // namespace roughcut
