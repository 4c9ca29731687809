#include "load/typed_columns.hpp"

#include <algorithm>

#include "parallel/threads.hpp"
#include "read/typing.hpp"

namespace roughcut {
namespace {

class ColumnTyper {
 public:
  ColumnTyper(const Comm& comm, TableFiles& files, std::span<const ColumnRequest> requests)
      : comm_(comm), files_(files), requests_(requests) {
    for (const ColumnRequest& request : requests) {
      table.owners.push_back(static_cast<int>(table.columns.size() % comm.size()));
      table.columns.push_back({request.name});
    }
  }

  Table table;

  /// Collective. Types the `wanted` columns, and returns those that need their spellings.
  std::vector<bool> type(std::vector<RawColumn> own, const std::vector<bool>& wanted) {
    const FileLayout& layout = files_.layout();
    std::vector<std::int64_t> again(wanted.size());
    remarks_.resize(own.size());
    in_parallel(own.size(), files_.rows() * own.size() > cells_worth_threads, [&](std::size_t i) {
      const std::size_t place = place_of(i);
      if (!wanted[place]) return;
      const ColumnRequest& request = requests_[place];
      RawColumn raw = std::move(own[i]);
      const TypingRules rules = rules_for(request, files_.settings(), layout, place);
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
    comm_.max(again);
    return {again.begin(), again.end()};
  }

  /// Collective. Tells every rank each column's type.
  void share_types() {
    std::vector<std::int64_t> kinds(2 * table.columns.size());
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
      kinds[2 * place] = static_cast<std::int64_t>(table.columns[place].type);
      kinds[2 * place + 1] = static_cast<std::int64_t>(table.columns[place].quantity);
    }
    comm_.max(kinds);
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
      table.columns[place].type = static_cast<ColumnType>(kinds[2 * place]);
      table.columns[place].quantity = static_cast<Quantity>(kinds[2 * place + 1]);
    }
  }

  /// Collective. The first note of each column, in the columns' order.
  void share_notes(std::vector<std::string>& all) const {
    add_column_notes(
        gather([](const Remarks& own, int) { return own.notes.empty() ? std::string() : own.notes.front(); }),
        all);
  }

  /// Collective. In the columns' order.
  void share_questions(std::vector<LocatedQuestion>& all) const {
    const auto locate = [&](const Remarks& own, int place) {
      std::vector<LocatedQuestion> located;
      for (const Question& question : own.questions)
        located.push_back(files_.locate(question, requests_[place].name));
      return located;
    };
    for (LocatedQuestion& question : joined(gather(locate))) all.push_back(std::move(question));
  }

  /// Collective.
  void share_units(Units& units) const {
    const auto found = gather([](const Remarks& own, int) { return own.unit; });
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
  std::size_t place_of(std::size_t own_index) const { return own_index * comm_.size() + comm_.rank(); }

  /// Collective. For each column, what its owner makes of its remarks.
  template <class Of>
  std::vector<std::invoke_result_t<Of, const Remarks&, int>> gather(const Of& of) const {
    return from_owners(
        comm_, table.owners, first_places(table.columns.size()),
        [&](int place) { return of(remarks_[place / comm_.size()], place); }, false);
  }

  const Comm& comm_;
  TableFiles& files_;
  std::span<const ColumnRequest> requests_;
  std::vector<Remarks> remarks_;
};

}  // namespace

Table read_typed_columns(const Comm& comm, TableFiles& files, std::span<const ColumnRequest> requests,
                         std::vector<std::string>& notes, std::vector<LocatedQuestion>& questions,
                         Units& units) {
  ColumnTyper typer(comm, files, requests);
  const std::vector<bool> again = typer.type(files.read(), std::vector(requests.size(), true));
  if (std::find(again.begin(), again.end(), true) != again.end())
    typer.type(files.read_as_words(again), again);
  typer.table.rows = files.rows();
  typer.share_types();
  for (LocatedQuestion& question : files.questions()) questions.push_back(std::move(question));
  typer.share_questions(questions);
  typer.share_units(units);
  for (std::string& note : files.notes()) notes.push_back(std::move(note));
  typer.share_notes(notes);
  return std::move(typer.table);
}

}  // namespace roughcut
