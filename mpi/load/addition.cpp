#include "load/addition.hpp"

#include <filesystem>

#include "error.hpp"
#include "table/column_names.hpp"

namespace roughcut {

LoadedTable load_addition(Job& job, const std::string& path, const std::vector<std::string>& gap_marks,
                          const std::vector<const formal::Scale*>& known) {
  job.end_phase("scale");
  ColumnChoice choice;
  for (const formal::Scale* scale : known) {
    choice.expected.push_back(scale->column);
    if (!scale->is_text) choice.held_numbers.push_back(scale->column);
  }
  Options::Values given = given_reading_options(job.options);
  for (const std::string& marks : gap_marks) given["na-also"].push_back(marks);
  const auto load = [&] {
    Options options = Options::from_values({reading_options()}, given);
    carry_over(job.options.effective(), options);
    return load_table(job, options, {path}, choice);
  };
  LoadedTable loaded = load();
  const ColumnNames names(loaded.table.names());
  const auto column_of = [&](const formal::Scale* scale) {
    return names.is_header(scale->column) ? &loaded.table.columns[names.find(scale->column, path)] : nullptr;
  };
  std::vector<std::string> misread;
  for (const formal::Scale* scale : known) {
    const Column* column = column_of(scale);
    if (scale->is_text && column != nullptr && column->type == ColumnType::numeric)
      misread.push_back(scale->column);
  }
  if (!misread.empty()) {
    if (!job.comm.broadcast_value(std::filesystem::is_regular_file(path))) {
      throw Error(ExitCode::bad_data,
                  "'{0}' held text, and a stream cannot be read again; give --categorical '{0}'",
                  misread.front());
    }
    // Naming columns replaces the stored --categorical.
    for (const std::string& column : job.options.list("categorical")) {
      if (names.is_header(column)) misread.push_back(column);
    }
    given["categorical"].insert(given["categorical"].end(), misread.begin(), misread.end());
    loaded = {};
    loaded = load();
  }
  for (const formal::Scale* scale : known) {
    if (Column* column = column_of(scale)) match_spellings(job.options, scale->labels, *column);
  }
  job.end_phase("read");
  return loaded;
}

}  // namespace roughcut
