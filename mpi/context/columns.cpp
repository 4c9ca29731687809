#include "context/columns.hpp"

#include <unordered_map>

#include "error.hpp"
#include "options/column_names.hpp"
#include "table/cleaning.hpp"
#include "text/words.hpp"

namespace roughcut::formal {

Column take_column(const World& world, DealtTable& table, std::size_t place) {
  Column& held = table.columns[place];
  Column column = std::exchange(held, {held.name, held.type});
  world.broadcast(column, table.owners[place]);
  return column;
}

std::vector<bool> columns_where(const World& world, const DealtTable& table, bool (*test)(const Column&)) {
  std::vector<std::int64_t> holds(table.columns.size());
  for (std::size_t place = 0; place < holds.size(); ++place) {
    holds[place] = table.owners[place] == world.rank() && test(table.columns[place]) ? 1 : 0;
  }
  world.sum(holds);
  return {holds.begin(), holds.end()};
}

bool is_identifier(const Column& column) {
  return is_row_counter(column) || why_useless(column, MissingRule::value).starts_with("identifier");
}

std::vector<std::string> cell_texts(const World& world, const DealtTable& table, std::size_t place) {
  Column column = table.columns[place];
  world.broadcast(column, table.owners[place]);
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
