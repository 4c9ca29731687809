#include "load/typed_columns.hpp"

#include <algorithm>
#include <cstring>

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
    std::vector<std::int64_t> again(wanted.size());
    remarks_.resize(own.size());
    in_parallel(own.size(), files_.rows() * own.size() > cells_worth_threads, [&](std::size_t i) {
      const std::size_t place = place_of(i);
      if (!wanted[place]) return;
      const ColumnRequest& request = requests_[place];
      RawColumn raw = std::move(own[i]);
      const TypingRules rules{files_.settings(),    layout,           place,
                              request.name,         request.forced,   !request.is_used,
                              request.held_numbers, request.is_target};
      remarks_[i] = {};
      if (!request.as_written) {
        again[place] = type_column(raw, rules, table.columns[place], remarks_[i]) == Typed::needs_spellings;
      } else if (layout.columns[place].storage == Storage::words) {
        copy_column(raw, rules, table.columns[place]);
      } else {
        again[place] = 1;
      }
      if (!request.is_used) remarks_[i].notes.clear();
    });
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
    std::size_t count = 0;
    for (const std::string& note :
         gather([](const Remarks&own, std::size_t) { return own.notes.empty() ? "" : own.notes.front(); })) {
      if (!note.empty() && ++count <= most_column_notes) all.push_back(note);
    }
    if (count > most_column_notes)
      all.push_back(fmt::format("{} more columns have such notes", count - most_column_notes));
  }

  /// Collective. In the columns' order.
  void share_questions(std::vector<LocatedQuestion>& all) const {
    // A NUL byte, which no cell holds, ends each text.
    const auto pack = [&](const Remarks& own, std::size_t place) {
      std::string packed;
      for (const Question& question : own.questions) {
        const LocatedQuestion located = files_.locate(question, requests_[place].name);
        packed += located.text + '\0' + located.option + '\0';
      }
      return packed;
    };
    for (const std::string& packed : gather(pack)) {
      for (const char* text = packed.data(); text != packed.data() + packed.size();) {
        const char* const option = text + std::strlen(text) + 1;
        all.push_back({text, option});
        text = option + std::strlen(option) + 1;
      }
    }
  }

  /// Collective.
  void share_units(Units& units) const {
    const auto found = gather([](const Remarks& own, std::size_t) { return own.unit; });
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
      const std::string& unit = found[place];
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

  /// Collective. For each column, the text that its owner makes of its remarks.
  template <class Text>
  std::vector<std::string> gather(const Text& text_of) const {
    std::vector<std::string> own;
    own.reserve(remarks_.size());
    for (const Remarks& remarks : remarks_) own.push_back(text_of(remarks, place_of(own.size())));
    auto by_rank = world_.all_gather(own);
    std::vector<std::string> all(table.columns.size());
    for (std::size_t place = 0; place < all.size(); ++place)
      all[place] = std::move(by_rank[place % world_.size()][place / world_.size()]);
    return all;
  }

  const World& world_;
  TableFiles& files_;
  std::span<const ColumnRequest> requests_;
  std::vector<Remarks> remarks_;
};

}  // namespace

DealtTable read_typed_columns(const World& world, TableFiles& files, std::span<const ColumnRequest> requests,
                              std::vector<std::string>& notes, std::vector<LocatedQuestion>& questions,
                              Units& units) {
  Typist typist(world, files, requests);
  const std::vector<bool> again = typist.type(files.read(), std::vector(requests.size(), true));
  if (std::find(again.begin(), again.end(), true) != again.end())
    typist.type(files.read_as_words(again), again);
  typist.table.rows = files.rows();
  typist.share_types();
  for (LocatedQuestion& question : files.questions()) questions.push_back(std::move(question));
  typist.share_questions(questions);
  typist.share_units(units);
  for (std::string& note : files.notes()) notes.push_back(std::move(note));
  typist.share_notes(notes);
  return std::move(typist.table);
}

}  // namespace roughcut
