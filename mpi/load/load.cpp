#include "load/load.hpp"

#include <algorithm>
#include <unordered_set>

#include "load/text_rows.hpp"
#include "options/column_names.hpp"
#include "random.hpp"
#include "read/fingerprint.hpp"
#include "read/in_parallel.hpp"
#include "read/typing.hpp"

namespace roughcut {

LoadedTable load_table(Job& job, const std::vector<std::string>& paths) {
  const World& world = job.world;
  if (paths.size() != 1) throw Error(ExitCode::usage, "name the file that holds the table");
  const ReadSettings settings = read_settings(job.options);
  Part part = open_part(world, paths.front(), settings, std::uint64_t{1} << 33);
  LoadedTable loaded;
  DealtTable& table = loaded.table;
  std::unordered_set<std::string> taken;
  std::vector<std::size_t> own;
  for (const ColumnLayout& column : part.layout.columns) {
    const std::size_t place = table.columns.size();
    std::string name = column.name.empty() ? fmt::format("V{}", place + 1) : column.name;
    while (!taken.insert(name).second) name += fmt::format(".{}", place + 1);
    table.columns.push_back({name});
    table.owners.push_back(static_cast<int>(place % world.size()));
    if (table.owners.back() == world.rank()) own.push_back(place);
  }
  const std::size_t width = table.columns.size();
  const ColumnNames names(table.names());
  std::vector<std::optional<ColumnType>> forced(width);
  for (const std::size_t place : names.find_all(job.options.all("numeric"), "--numeric"))
    forced[place] = ColumnType::numeric;
  for (const std::size_t place : names.find_all(job.options.all("categorical"), "--categorical"))
    forced[place] = ColumnType::categorical;

  for (bool again = width > 0; again;) {
    std::vector<RawColumn> raw(own.size());
    std::vector<RawColumn*> targets;
    for (std::size_t i = 0; i < own.size(); ++i)
      targets.push_back(part.layout.columns[own[i]].storage == Storage::dropped ? nullptr : &raw[i]);
    read_text_rows(world, part, 0, targets);
    std::vector<std::int64_t> respell(width);
    in_parallel(own.size(), part.rows * width > 100'000, [&](std::size_t i) {
      std::vector<std::string> notes;
      if (targets[i] == nullptr) return;
      respell[own[i]] = type_column(raw[i], {settings, Declared::nothing, forced[own[i]], {}, {}},
                                    table.columns[own[i]], notes) == Typed::needs_spellings;
    });
    world.max(respell);
    for (std::size_t place = 0; place < width; ++place)
      part.layout.columns[place].storage = respell[place] != 0 ? Storage::words : Storage::dropped;
    again = std::count(respell.begin(), respell.end(), 1) > 0;
  }
  table.rows = part.rows;
  if (table.rows == 0) throw Error(ExitCode::bad_data, "{} is empty: it has no rows of data", part.name);

  std::vector<std::int64_t> facts(2 * width);
  for (const std::size_t place : own) {
    facts[place] = static_cast<std::int64_t>(table.columns[place].type);
    facts[width + place] = static_cast<std::int64_t>(fingerprint_of(table.columns[place]));
  }
  world.sum(facts);
  std::uint64_t hash = 0;
  for (std::size_t place = 0; place < width; ++place) {
    table.columns[place].type = static_cast<ColumnType>(facts[place]);
    hash = mix_bits(hash + facts[width + place]);
  }
  loaded.fingerprint = fmt::format("{:016x}", hash);
  return loaded;
}

}  // namespace roughcut
