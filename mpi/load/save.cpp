#include "load/save.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "table/cell_text.hpp"
#include "text/words.hpp"
#include "write/csv.hpp"
#include "write/file_names.hpp"
#include "write/table_writer.hpp"
#include "write/text_writer.hpp"

namespace roughcut {
namespace {

constexpr std::size_t slab_cells = std::size_t{1} << 20;

/// Copies a column's levels from its owner to the coordinator. No level holds a NUL byte.
void fetch_levels(const World& world, Column& column, int owner) {
  if (owner == 0 || column.type != ColumnType::categorical) return;
  if (world.rank() == owner) {
    std::vector<char> letters;
    for (const std::string& level : column.levels)
      letters.insert(letters.end(), level.c_str(), level.c_str() + level.size() + 1);
    world.send(letters, 0);
  } else if (world.is_coordinator()) {
    const std::vector<char> letters = world.receive<char>(owner);
    for (std::size_t at = 0; at < letters.size(); at += column.levels.back().size() + 1)
      column.levels.emplace_back(&letters[at]);
  }
}

void save_hdf5(const World& world, DealtTable& table, OutputFile* file) {
  std::optional<TableWriter> writer;
  world.on_coordinator([&] { writer.emplace(*file, table); });
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    Column column = std::move(table.columns[place]);
    const int owner = table.owners[place];
    fetch_levels(world, column, owner);
    if (owner != 0 && world.rank() == owner) world.send(column.values, 0);
    if (owner != 0 && world.is_coordinator()) column.values = world.receive<double>(owner);
    world.on_coordinator([&] { writer->write(column); });
  }
  world.on_coordinator([&] { writer->commit(); });
}

void save_text(const World& world, DealtTable& table, OutputFile* file) {
  std::optional<TextWriter> writer;
  char separator = ',';
  world.on_coordinator([&] {
    separator = separator_for(file->name());
    writer.emplace(*file).write(csv_row(table.names(), separator));
  });
  const std::size_t width = table.columns.size();
  for (std::size_t place = 0; place < width; ++place)
    fetch_levels(world, table.columns[place], table.owners[place]);
  const std::size_t slab_rows = std::max<std::size_t>(slab_cells / width, 1);
  for (std::size_t first = 0; first < table.rows; first += slab_rows) {
    const std::size_t end = std::min(first + slab_rows, table.rows);
    std::vector<std::vector<double>> outgoing(world.size());
    for (std::size_t row = first; row < end; ++row) {
      for (std::size_t place = 0; place < width; ++place) {
        if (table.owners[place] == world.rank()) outgoing[0].push_back(table.columns[place].values[row]);
      }
    }
    const auto by_rank = world.exchange(outgoing);
    world.on_coordinator([&] {
      std::vector<std::size_t> taken(world.size());
      std::vector<std::string> cells(width);
      for (std::size_t row = first; row < end; ++row) {
        for (std::size_t place = 0; place < width; ++place) {
          const int owner = table.owners[place];
          cells[place] = cell_text(table.columns[place], by_rank[owner][taken[owner]++]);
        }
        writer->write(csv_row(cells, separator));
      }
    });
  }
  world.on_coordinator([&] { writer->commit(); });
}

std::string as_text(const Json& document) {
  const std::string output = document["output"];
  return fmt::format("Wrote {} and {} to {}\n", counted(document["rows"], "row"),
                     counted(document["columns"].size(), "column"),
                     output == "-" ? "standard output" : printable(output));
}

}  // namespace

void save_table(Job& job, LoadedTable loaded, OutputFile* file, bool as_hdf5) {
  Json document{{"output", job.options.text("output")},
                {"rows", loaded.table.rows},
                {"columns", loaded.table.names()},
                {"notes", loaded.notes}};
  for (const std::string& note : loaded.notes) job.console.note(note);
  (as_hdf5 ? save_hdf5 : save_text)(job.world, loaded.table, file);
  job.end_phase("write");
  job.world.on_coordinator([&] {
    job.describe_run(document);
    job.deliver(document, as_text);
  });
}

}  // namespace roughcut
