#include "read/arrays.hpp"

#include "read/fingerprint.hpp"
#include "read/memory.hpp"
#include "read/requests.hpp"
#include "read/typing.hpp"

namespace roughcut {

Table type_arrays(std::vector<ArrayColumn> arrays, const std::vector<std::string>& names, std::size_t rows,
                  const Options& options, Source& source, Units& units) {
  const ReadSettings settings = read_settings(options);
  const std::vector<ColumnRequest> requests = requests_for(options, names);
  FileLayout layout;
  layout.decimal = settings.decimal;
  for (const ArrayColumn& array : arrays)
    layout.columns.push_back(
        {.name = "", .declared = array.declared, .storage = Storage::words, .quantity = array.quantity});
  Table table{.rows = rows,
              .columns = std::vector<Column>(names.size()),
              .owners = std::vector<int>(names.size()),
              .memory = available_memory(1)};
  std::vector<Remarks> remarks(names.size());
  in_parallel(names.size(), table.is_worth_threads(), [&](std::size_t place) {
    Column& column = table.columns[place] = {.name = names[place], .sparse = std::move(arrays[place].sparse)};
    type_column(arrays[place].raw, rules_for(requests[place], settings, layout, place), column,
                remarks[place]);
  });

  std::vector<LocatedQuestion> questions;
  std::vector<std::string> notes;
  for (std::size_t place = 0; place < names.size(); ++place) {
    const Remarks& own = remarks[place];
    for (const Question& question : own.questions)
      questions.push_back(
          {fmt::format("row {}, column '{}': {}", question.line, excerpt(names[place]), question.text()),
           question.option});
    if (!own.notes.empty() && requests[place].is_used) notes.push_back(own.notes.front());
    if (!own.unit.empty()) units[names[place]] = own.unit;
  }
  require_answers(questions);
  add_column_notes(notes, source.notes);
  source.fingerprint = fingerprint_of(Comm(), table);
  return table;
}

}  // namespace roughcut
