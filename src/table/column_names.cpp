#include "table/column_names.hpp"

#include <charconv>

#include "error.hpp"
#include "text/words.hpp"

namespace roughcut {

ColumnNames::ColumnNames(std::vector<std::string> names) : names_(std::move(names)) {
  for (std::size_t place = 0; place < names_.size(); ++place) places_.emplace(names_[place], place);
}

std::size_t ColumnNames::find(const std::string& word, std::string_view where) const {
  if (is_header(word)) return places_.at(word);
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
  for (const std::string& list : lists) {
    for (std::string& word : is_header(list) ? std::vector{list} : split(list, ',')) {
      if (!word.empty()) words.push_back(std::move(word));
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
