#include "read/later_table.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "error.hpp"
#include "read/spellings.hpp"
#include "result/read_soundly.hpp"
#include "text/unicode.hpp"

namespace roughcut {

StoredOptions stored_options(const Json& result, const std::string& path) {
  return read_soundly(path, [&] { return result.value("options", Json::object()).get<StoredOptions>(); });
}

Units stored_units(const Json& result, const std::string& path) {
  return read_soundly(path, [&] {
    Units units;
    for (const Json& record : result.value("units", Json::array()))
      units.emplace(record.at("column"), record.at("unit"));
    return units;
  });
}

void carry_over(const StoredOptions& stored, Options& options, bool same_files) {
  constexpr std::array meanings{"categorical", "numeric", "na", "na-also", "spellings", "dates"};
  const OptionGroup reading = reading_options();
  for (const OptionSpec& spec : reading.options) {
    const bool holds = same_files ? spec.name != "memory"
                                  : std::find(meanings.begin(), meanings.end(), spec.name) != meanings.end();
    if (holds && stored.contains(spec.name)) options.set_default(spec.name, stored.at(spec.name));
  }
}

Options::Values given_reading_options(const Options& options) {
  Options::Values given;
  const OptionGroup reading = reading_options();
  for (const OptionSpec& spec : reading.options) {
    if (options.given(spec.name) && spec.name != "labels") given[spec.name] = options.all(spec.name);
  }
  return given;
}

void match_spellings(const Options& options, const std::vector<std::string>& known, Column& column) {
  // A file of booleans does not say how the first table spelled them.
  const auto is_truth = [](const std::string& text) {
    return folded(text) == "true" || folded(text) == "false";
  };
  const bool holds_truths = std::all_of(known.begin(), known.end(), is_truth);
  if (column.levels.empty() || read_settings(options).spellings.value_or(
                                   holds_truths ? Spellings::merge : Spellings::keep) != Spellings::merge)
    return;
  const std::unordered_set<std::string_view> exact(known.begin(), known.end());
  std::vector<std::string_view> all(known.begin(), known.end());
  all.insert(all.end(), column.levels.begin(), column.levels.end());
  const SpellingKey key(all);
  std::unordered_map<std::string, std::string_view> spellings;
  for (const std::string& text : known) spellings.emplace(key(text), text);
  for (std::string& level : column.levels) {
    if (exact.contains(level)) continue;
    if (const auto twin = spellings.find(key(level)); twin != spellings.end()) level = twin->second;
  }
}

}  // namespace roughcut
