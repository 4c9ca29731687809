#include "load/typed_columns.hpp"

#include <algorithm>

#include "read/in_parallel.hpp"
#include "read/typing.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_column_notes = 12;

class Typist {
 public:
  Typist(const World& world, TableFiles& files, std::span<const ColumnRequest> requests)
      : world_(world), files_(files), requests_(requests) {
    for (const ColumnRequest& request : requests) {
      table.owners.push_back(static_cast<int>(table.columns.size() % world.size()));
      table.columns.push_back({request.name});
    }
  }

  DealtTable table;

  /// Collective. Types the `wanted` columns, and returns those that need their spellings.
  std::vector<bool> type(std::vector<RawColumn> own, const std::vector<bool>& wanted) {
    const Layout& layout = files_.layout();
    // Only semicolons back up a decimal comma that other columns show.
    const bool decimal_is_weak =
        layout.decimal == ',' && !files_.settings().decimal && layout.dialect.separator != ';';
    std::vector<std::int64_t> again(wanted.size());
    std::vector<std::optional<LineFault>> faults(own.size());
    notes_.resize(own.size());
    units_.resize(own.size());
    in_parallel(own.size(), files_.rows() * own.size() > cells_worth_threads, [&](std::size_t i) {
      const std::size_t place = place_of(i);
      if (!wanted[place]) return;
      const ColumnRequest& request = requests_[place];
      const bool has_spellings = layout.columns[place].storage == Storage::words;
      RawColumn raw = std::move(own[i]);
      const TypingRules rules{files_.settings(), layout.columns[place], layout.decimal,       request.forced,
                              !request.is_used,  decimal_is_weak,       request.held_numbers, &units_[i]};
      if (request.as_written && has_spellings) return copy_column(raw, rules, table.columns[place]);
      notes_[i].clear();
      try {
        again[place] = type_column(raw, rules, table.columns[place], notes_[i]) == Typed::needs_spellings ||
                       request.as_written;
      } catch (const LineFault& fault) {
        faults[i] = fault;
      }
      if (!request.is_used) notes_[i].clear();
    });
    throw_first(faults);
    world_.max(again);
    return {again.begin(), again.end()};
  }

  /// Collective. Tells every rank each column's type.
  void share_types() {
    std::vector<std::int64_t> kinds(2 * table.columns.size());
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
      kinds[2 * place] = static_cast<std::int64_t>(table.columns[place].type);
      kinds[2 * place + 1] = static_cast<std::int64_t>(table.columns[place].quantity);
    }
    world_.max(kinds);
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
      table.columns[place].type = static_cast<ColumnType>(kinds[2 * place]);
      table.columns[place].quantity = static_cast<Quantity>(kinds[2 * place + 1]);
    }
  }

  /// Collective. The first note of each column, in the columns' order.
  void share_notes(std::vector<std::string>& all) const {
    std::vector<std::string> own;
    own.reserve(notes_.size());
    for (const auto& notes : notes_) own.push_back(notes.empty() ? std::string() : notes.front());
    const auto by_rank = world_.all_gather(own);
    std::size_t count = 0;
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
      const std::string& note = by_rank[place % world_.size()][place / world_.size()];
      if (!note.empty() && ++count <= most_column_notes) all.push_back(note);
    }
    if (count > most_column_notes)
      all.push_back(fmt::format("{} more columns have such notes", count - most_column_notes));
  }

  /// Collective.
  void share_units(Units& units) const {
    const auto by_rank = world_.all_gather(units_);
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
      const std::string& unit = by_rank[place % world_.size()][place / world_.size()];
      if (unit.empty()) continue;
      std::string& known = units[requests_[place].name];
      if (requests_[place].held_numbers && !known.empty() && known != unit) {
        throw Error(ExitCode::bad_data, "{}: '{}' is in {}, but the stored result has it in {}",
                    files_.name(), requests_[place].name, unit, known);
      }
      known = unit;
    }
  }

 private:
  std::size_t place_of(std::size_t own_index) const { return own_index * world_.size() + world_.rank(); }

  void throw_first(const std::vector<std::optional<LineFault>>& faults) const {
    const std::size_t own =
        std::find_if(faults.begin(), faults.end(), [](const auto& fault) { return fault.has_value(); }) -
        faults.begin();
    auto first = static_cast<std::int64_t>(place_of(own));
    world_.min({&first, 1});
    world_.together([&] {
      if (own < faults.size() && place_of(own) == static_cast<std::size_t>(first))
        throw files_.locate(*faults[own], requests_[first].name);
    });
  }

  const World& world_;
  TableFiles& files_;
  std::span<const ColumnRequest> requests_;
  std::vector<std::vector<std::string>> notes_;
  std::vector<std::string> units_;
};

}  // namespace

DealtTable read_typed_columns(const World& world, TableFiles& files, std::span<const ColumnRequest> requests,
                              std::vector<std::string>& notes, Units& units) {
  Typist typist(world, files, requests);
  const std::vector<bool> again = typist.type(files.read(), std::vector(requests.size(), true));
  if (std::find(again.begin(), again.end(), true) != again.end())
    typist.type(files.read_as_words(again), again);
  typist.table.rows = files.rows();
  typist.share_types();
  typist.share_units(units);
  for (std::string& note : files.notes()) notes.push_back(std::move(note));
  typist.share_notes(notes);
  return std::move(typist.table);
}

}  // namespace roughcut
