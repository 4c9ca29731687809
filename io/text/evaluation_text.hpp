#pragma once

#include <string>
#include <vector>

#include "json.hpp"

/// An evaluation in words and tables, for the terminal and the HTML report alike.
namespace roughcut {

/// The method of a result or a selection, and its count if several are compared.
std::string method_label(const Json& record);

/// The key of the figure that results are compared by, and its name for people.
std::pair<std::string, std::string> main_figure(const Json& document);

/// For each model, a sentence on how the best method compares with all attributes, at the least noise.
std::vector<std::string> evaluation_verdicts(const Json& document);

/// How the rows were split, and how to read the figures.
std::string evaluation_legend(const Json& document);

/// A row of headings, and one for each result. The first two columns are text, and the others figures.
std::vector<std::vector<std::string>> comparison_rows(const Json& document);

/// For each method, its columns at the least noise, with how many splits chose each.
std::vector<std::vector<std::string>> picks_rows(const Json& document);

std::string evaluation_text(const Json& document);

}  // namespace roughcut
