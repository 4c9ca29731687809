#pragma once

#include "api/evaluate.hpp"
#include "api/result.hpp"
#include "api/rules.hpp"
#include "api/score.hpp"
#include "json.hpp"

/// Typed results as the JSON objects that are printed and stored (docs/result-format.md).
namespace roughcut {

/// Where a table came from.
struct Source {
  std::vector<std::string> files = {};
  /// A hash of the names and cells, the same for any file format and number of ranks.
  std::string fingerprint = {};
  /// What the reader inferred or skipped that the user should know.
  std::vector<std::string> notes = {};
};

/// Each has "kind", its own keys, and those of its table.
Json document_of(const Result& result, const Source& source);
Json document_of(const Scores& scores, const Source& source);
Json document_of(const Evaluation& evaluation, const Source& source);
Json document_of(const Rules& rules, const std::string& learner, const Source& source);
Json document_of(const Reducts& reducts, const ReductsConfig& config, const Source& source);

/// Adds what every result says of its table: input, target, rows, dropped and notes.
void describe_table(const TableSummary& table, const Source& source, Json& document);

/// Adds the members' names under `key`, and their weights.
void describe_subset(const Subset& subset, const std::vector<std::string>& names, const std::string& key,
                     Json& document);

/// The names at these places.
std::vector<std::string> names_at(const std::vector<std::string>& names, const std::vector<int>& places);

}  // namespace roughcut
