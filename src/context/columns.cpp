#include "context/columns.hpp"

#include <unordered_map>

#include "error.hpp"
#include "table/cleaning.hpp"
#include "table/column_names.hpp"
#include "text/words.hpp"

namespace roughcut::formal {

std::vector<bool> columns_where(const Comm& comm, const Table& table, bool (*test)(const Column&)) {
  const auto holds = from_owners(comm, table, [&](const Column& column) { return char{test(column)}; });
  return {holds.begin(), holds.end()};
}

bool is_identifier(const Column& column) {
  return is_row_counter(column) || why_useless(column, MissingRule::value).starts_with("identifier");
}

std::vector<std::string> cell_texts(const Comm& comm, const Table& table, std::size_t place) {
  Column column = table.columns[place];
  broadcast(comm, column, table.owners[place]);
  std::vector<std::string> texts;
  texts.reserve(column.values.size());
  for (const double cell : column.values) {
    texts.push_back(is_missing(cell)                     ? std::string()
                    : column.type == ColumnType::numeric ? fmt::format("{}", cell)
                                                         : column.levels[static_cast<std::size_t>(cell)]);
  }
  return texts;
}

std::vector<int> find_attributes(const ScaledTable& table, const std::vector<std::string>& lists,
                                 const std::string& where, const std::vector<std::string>& file_columns) {
  std::unordered_map<std::string, std::vector<int>> meanings;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < table.attributes.size(); ++i) {
    const std::string& name = table.attributes[i].name;
    for (const std::string& word : {table.scales[table.attributes[i].scale].column, name}) {
      if (!meanings.contains(word)) names.push_back(word);
      meanings[word].push_back(static_cast<int>(i));
    }
  }
  for (std::size_t place = 0; place < file_columns.size(); ++place) {
    if (const auto column = meanings.find(file_columns[place]); column != meanings.end()) {
      meanings.emplace(std::to_string(place + 1), column->second);
    }
  }
  std::vector<int> found;
  std::vector<bool> seen(table.attributes.size());
  for (const std::string& word : ColumnNames(names).items(lists)) {
    if (!meanings.contains(word)) {
      throw Error(ExitCode::usage, "{}: the context has no attribute or column '{}'{}", where, word,
                  suggestion(word, names));
    }
    for (const int attribute : meanings.at(word)) {
      if (!seen[attribute]) found.push_back(attribute);
      seen[attribute] = true;
    }
  }
  return found;
}

}  // namespace roughcut::formal
