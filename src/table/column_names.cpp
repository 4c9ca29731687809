#include "table/column_names.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "error.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

/// `parts` are a pattern's texts between its stars, so there are at least two.
bool fits(std::string_view name, const std::vector<std::string_view>& parts) {
  if (!name.starts_with(parts.front())) return false;
  name.remove_prefix(parts.front().size());
  for (std::size_t i = 1; i + 1 < parts.size(); ++i) {
    const std::size_t at = name.find(parts[i]);
    if (at == std::string_view::npos) return false;
    name.remove_prefix(at + parts[i].size());
  }
  return name.ends_with(parts.back());
}

}  // namespace

ColumnNames::ColumnNames(std::vector<std::string> names) : names_(std::move(names)) {
  for (std::size_t place = 0; place < names_.size(); ++place) places_.emplace(names_[place], place);
}

std::vector<std::string> ColumnNames::matching(const std::string& word) const {
  std::vector<std::string_view> parts;
  for (std::size_t first = 0; first <= word.size(); first += parts.back().size() + 1)
    parts.push_back(std::string_view(word).substr(first, word.find('*', first) - first));
  std::vector<std::string> found;
  if (parts.size() == 1 || is_header(word)) return found;
  std::copy_if(names_.begin(), names_.end(), std::back_inserter(found),
               [&](const std::string& name) { return fits(name, parts); });
  return found;
}

std::size_t ColumnNames::find(const std::string& word, std::string_view where) const {
  if (is_header(word)) return places_.at(word);
  if (word.find('*') != std::string::npos) {
    const std::vector<std::string> found = matching(word);
    if (found.empty()) throw Error(ExitCode::usage, "{}: no column fits the pattern '{}'", where, word);
    if (found.size() == 1) return places_.at(found[0]);
    throw Error(ExitCode::usage, "{} takes one column, but '{}' fits both '{}' and '{}'", where, word,
                found[0], found[1]);
  }
  std::size_t position = 0;
  const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), position);
  if (fault != std::errc{} || end != word.data() + word.size()) {
    throw Error(ExitCode::usage, "{}: no column is named '{}'{}", where, word, suggestion(word, names_));
  }
  if (position < 1 || position > names_.size()) {
    throw Error(ExitCode::usage, "{}: there is no column {}; positions run from 1 to {}", where, word,
                names_.size());
  }
  return position - 1;
}

std::vector<std::string> ColumnNames::items(const std::vector<std::string>& lists) const {
  std::vector<std::string> words;
  std::unordered_set<std::string> listed;
  for (const std::string& list : lists) {
    for (std::string& word : is_header(list) ? std::vector{list} : split(list, ',')) {
      std::vector<std::string> found = matching(word);
      if (found.empty() && !word.empty()) words.push_back(*listed.insert(std::move(word)).first);
      for (std::string& name : found) {
        if (listed.insert(name).second) words.push_back(std::move(name));
      }
    }
  }
  return words;
}

std::vector<std::size_t> ColumnNames::find_all(const std::vector<std::string>& lists,
                                               std::string_view where) const {
  std::vector<std::size_t> places;
  std::vector<bool> seen(names_.size());
  for (const std::string& word : items(lists)) {
    const std::size_t place = find(word, where);
    if (!seen[place]) places.push_back(place);
    seen[place] = true;
  }
  return places;
}

}  // namespace roughcut
