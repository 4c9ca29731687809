#include "load/table_files.hpp"

#include <algorithm>

#include "load/rows.hpp"
#include "read/limits.hpp"
#include "read/totals.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

/// A word's line carries the number of its part above these bits.
constexpr int line_bits = 44;

[[noreturn]] void refuse_empty(const std::string& name) {
  throw Error(ExitCode::bad_data, "{} is empty: it has no rows of data", name);
}

/// For a column that two parts declare so.
Declared declared_by_both(Declared a, Declared b) {
  if (a == b || a == Declared::nested || b == Declared::no_values) return a;
  if (b == Declared::nested || a == Declared::no_values) return b;
  const auto is_words = [](Declared one) { return one == Declared::categories || one == Declared::text; };
  return is_words(a) && is_words(b) ? Declared::categories : Declared::nothing;
}

}  // namespace

TableFiles::TableFiles(const Comm& comm, Console& console, const std::vector<std::string>& paths,
                       ReadSettings settings, MemoryBudget budget, std::vector<SparseRows>* sparse,
                       std::span<const std::string> expected, bool needs_unlisted)
    : comm_(comm), console_(console), settings_(std::move(settings)), budget_(budget) {
  std::vector<TablePath> files;
  comm.on_coordinator([&] { files = files_of(paths, notes_); });
  comm.broadcast(files);
  comm.broadcast(notes_);
  name_ = input_name(paths.front());
  for (const TablePath& file : files) {
    parts_.push_back(open_part(comm, file, settings_, budget.bytes));
    const FileLayout& layout = parts_.back().layout;
    if (!layout.columns.empty()) continue;
    if (layout.format != Format::parquet) refuse_empty(parts_.back().name);
    // An empty DataFrame is written with no columns.
    parts_.pop_back();
  }
  if (parts_.empty()) refuse_empty(name_);
  if (can_stay_sparse()) {
    for (Part& part : parts_) part.sparse = sparse;
  }
  survey_sparse_parts(expected, needs_unlisted);
  layout_ = parts_.front().layout;
  for (const Part& part : parts_) join_layout(part);
  for (Part& part : parts_) part.layout.decimal = layout_.decimal;
}

bool TableFiles::can_stay_sparse() const {
  const std::vector<ColumnLayout>& first = parts_.front().layout.columns;
  return std::all_of(parts_.begin(), parts_.end(), [&](const Part& part) {
    const std::vector<ColumnLayout>& own = part.layout.columns;
    return part.layout.is_sparse &&
           std::equal(own.begin(), own.end(), first.begin(), first.end(),
                      [](const auto& a, const auto& b) { return implied_text(a) == implied_text(b); });
  });
}

void TableFiles::survey_sparse_parts(std::span<const std::string> expected, bool needs_unlisted) {
  LibsvmSurvey indices;
  const auto is_libsvm = [](const Part& part) { return part.layout.format == Format::libsvm; };
  const auto listed = !needs_unlisted && std::all_of(parts_.begin(), parts_.end(), is_libsvm)
                          ? std::make_unique<ListedIndices>()
                          : nullptr;
  for (const std::string& name : expected) include_libsvm_column(name, indices, listed.get());
  for (Part& part : parts_) {
    if (part.layout.is_sparse) indices = indices.with(survey_rows(comm_, part, budget_, listed.get()));
  }
  if (listed) comm_.start_fold(listed->words, Comm::Fold::bit_or, std::nullopt)->wait();
  for (Part& part : parts_) {
    if (is_libsvm(part)) add_libsvm_columns(indices, part.layout, listed.get());
  }
}

void TableFiles::join_layout(const Part& part) {
  const FileLayout& own = part.layout;
  if (own.columns.size() != layout_.columns.size()) {
    throw Error(ExitCode::bad_data, "{} has {} and {} has {}, so they are not parts of one table", part.name,
                counted(own.columns.size(), "column"), parts_.front().name, layout_.columns.size());
  }
  if (own.decimal && layout_.decimal && own.decimal != layout_.decimal) {
    throw Error(ExitCode::bad_data,
                "{} has another decimal mark than the parts before it; convert it on its own first",
                part.name);
  }
  for (std::size_t place = 0; place < own.columns.size(); ++place) {
    ColumnLayout& joined = layout_.columns[place];
    const ColumnLayout& column = own.columns[place];
    if (own.has_names && !layout_.has_names) joined.name = column.name;
    if (own.has_names && joined.name != column.name) {
      throw Error(ExitCode::bad_data,
                  "column {} is '{}' in {} but '{}' before it; parts of one table need the same columns",
                  place + 1, excerpt(column.name), part.name, excerpt(joined.name));
    }
    const auto has_quantity = [](const ColumnLayout& one) {
      return one.declared == Declared::numbers || one.declared == Declared::nothing;
    };
    if (own.format == Format::parquet && layout_.format == Format::parquet && has_quantity(joined) &&
        has_quantity(column) && joined.quantity != column.quantity) {
      constexpr std::array kinds{"numbers", "dates", "times"};
      throw Error(ExitCode::bad_data,
                  "'{}' holds {} in {} but {} before it; parts of one table need the same types",
                  excerpt(column.name), kinds.at(static_cast<std::size_t>(column.quantity)), part.name,
                  kinds.at(static_cast<std::size_t>(joined.quantity)));
    }
    if (joined.declared == Declared::no_values ||
        (joined.quantity == Quantity::number && column.declared != Declared::no_values))
      joined.quantity = column.quantity;
    joined.declared = declared_by_both(joined.declared, column.declared);
    joined.may_hold_codes = joined.may_hold_codes && column.may_hold_codes;
    // Any part may store some cells as numbers.
    joined.storage = Storage::numbers;
  }
  layout_.has_names = layout_.has_names || own.has_names;
  if (!layout_.decimal) layout_.decimal = own.decimal;
}

bool TableFiles::has_typed_cells() const {
  return std::any_of(parts_.begin(), parts_.end(),
                     [](const Part& part) { return part.hdf5 || part.layout.format == Format::parquet; });
}

std::vector<RawColumn> TableFiles::read_parts() {
  const std::vector<ColumnLayout>& columns = parts_.front().layout.columns;
  std::vector<RawColumn> own((columns.size() + comm_.size() - 1 - comm_.rank()) / comm_.size());
  std::vector<RawColumn*> targets;
  std::vector<SparseRows>* const sparse = parts_.front().sparse;
  if (sparse != nullptr) sparse->resize(columns.size());
  for (std::size_t place = comm_.rank(); place < columns.size(); place += comm_.size()) {
    targets.push_back(columns[place].storage == Storage::dropped ? nullptr : &own[targets.size()]);
    if (sparse != nullptr && targets.back() != nullptr) (*sparse)[place] = {};
  }
  // So a folder of many files is refused before any is read, and its columns need not grow.
  std::size_t declared = 0;
  for (const Part& part : parts_)
    declared += part.layout.format == Format::parquet
                    ? std::min<std::uint64_t>(*part.layout.declared_rows, most_rows + 1)
                    : 0;
  const auto is_stored = [](const ColumnLayout& column) { return column.storage != Storage::dropped; };
  if (declared > 0)
    budget_.require(name(), declared, std::count_if(columns.begin(), columns.end(), is_stored));
  rows_ = 0;
  for (std::uint64_t index = 0; index < parts_.size(); ++index) {
    parts_[index].rows_of_table = declared;
    read_rows(comm_, parts_[index], budget_, rows_, index << line_bits, targets, console_);
    rows_ += parts_[index].rows;
  }
  console_.clear();
  if (rows_ == 0) refuse_empty(name());
  if (sparse == nullptr) return own;
  comm_.together([&] {
    try {
      fill_unlisted_cells(targets, *sparse);
    } catch (const LineFault& fault) {
      throw fault.in(name());
    }
  });
  return own;
}

void TableFiles::fill_unlisted_cells(std::span<RawColumn* const> own, std::vector<SparseRows>& sparse) const {
  const FileLayout& layout = parts_.front().layout;
  Block implied;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (own[i] == nullptr) continue;
    const std::size_t place = i * comm_.size() + comm_.rank();
    double usual = missing_cell;
    if (own[i]->cells.size() < rows_) {
      const std::string_view text = implied_text(layout.columns[place]);
      usual = implied.cell_of(text, layout, place, layout.data_line);
      if (is_word(usual)) usual = word_cell(own[i]->dictionary.add(text, layout.data_line));
    }
    fill_unlisted(own[i]->cells, sparse[place], rows_, usual);
  }
}

bool TableFiles::cut_off_totals(const std::vector<RawColumn>& own) {
  if (settings_.skip_footer || settings_.one_column) return false;
  bool found = false;
  std::size_t end = 0;
  for (Part& part : parts_) {
    end += part.rows;
    if (part.layout.format != Format::csv || part.rows < 3) continue;
    std::array<std::int64_t, 3> all{};
    for (const RawColumn& column : own) {
      const TotalsSigns signs = totals_signs(column, end - part.rows, end - 1, layout_.decimal.value_or('.'));
      all = {all[0] + signs.labels, all[1] + signs.numbers, all[2] + signs.sums};
    }
    comm_.sum(all);
    const LastRow verdict = judge_last_row({all[0], all[1], all[2]});
    if (verdict == LastRow::unclear) {
      totals_in_doubt_ = true;
      part.layout.questions.push_back({part.last_row_line - 1, "the last row looks like totals",
                                       fmt::format("--skip-footer {}", part.layout.footer_lines + 1),
                                       "leaves it out, and --skip-footer 0 keeps it"});
    }
    if (verdict == LastRow::data) continue;
    ++part.layout.footer_lines;
    part.layout.notes.push_back(
        fmt::format("left out line {} as a row of totals; --skip-footer 0 keeps it", part.last_row_line));
    found = true;
  }
  return found;
}

void TableFiles::pass_over(std::size_t place) {
  const auto is_csv = [](const Part& part) { return part.layout.format == Format::csv; };
  if (std::none_of(parts_.begin(), parts_.end(), is_csv)) store_as(place, Storage::dropped);
}

void TableFiles::store_as(std::size_t place, Storage storage) {
  layout_.columns[place].storage = storage;
  for (Part& part : parts_) part.layout.columns[place].storage = storage;
}

std::vector<RawColumn> TableFiles::read() {
  for (;;) {
    std::vector<RawColumn> own = read_parts();
    // After a row in doubt the run stops anyway, and a table of sums might lose one row a reading.
    if (totals_in_doubt_ || !cut_off_totals(own)) return own;
  }
}

std::vector<RawColumn> TableFiles::read_as_words(const std::vector<bool>& wanted) {
  for (std::size_t place = 0; place < wanted.size(); ++place)
    store_as(place, wanted[place] ? Storage::words : Storage::dropped);
  const std::size_t rows_before = rows_;
  std::vector<RawColumn> own = read_parts();
  if (rows_ != rows_before) throw Error(ExitCode::bad_data, "{} changed during the run", name());
  return own;
}

LocatedQuestion TableFiles::locate(const Question& question, const std::string& column) const {
  const std::uint64_t line = question.line & ((std::uint64_t{1} << line_bits) - 1);
  const Part& part = parts_[question.line >> line_bits];
  const char* unit = part.layout.format == Format::parquet ? "row" : "line";
  return {fmt::format("{}{}, column '{}': {}", part.name, line == 0 ? "" : fmt::format(", {} {}", unit, line),
                      excerpt(column), question.text()),
          question.option};
}

std::vector<LocatedQuestion> TableFiles::questions() const {
  std::vector<LocatedQuestion> all;
  for (const Part& part : parts_) {
    for (const Question& question : part.layout.questions)
      all.push_back(
          {fmt::format("{}, line {}: {}", part.name, question.line + 1, question.text()), question.option});
  }
  return all;
}

std::vector<std::string> TableFiles::forms() const {
  std::vector<std::string> lines;
  lines.reserve(parts_.size());
  for (const Part& part : parts_)
    lines.push_back(fmt::format("{}: {}", part.name, describe_layout(part.layout)));
  return lines;
}

std::vector<std::string> TableFiles::row_names() const {
  std::vector<std::string> names;
  for (const Part& part : parts_)
    names.insert(names.end(), part.layout.row_names.begin(), part.layout.row_names.end());
  if (names.size() != rows_) return {};
  return names;
}

std::vector<std::string> TableFiles::notes() const {
  std::vector<std::string> lines = notes_;
  if (layout_.left_out_columns > 0)
    lines.push_back(
        fmt::format("left out {} that no row lists", counted(layout_.left_out_columns, "column")));
  for (const Part& part : parts_) {
    // The files of a folder all have the same to say.
    if (part.layout.format == Format::parquet && &part != &parts_.front() &&
        part.layout.notes == (&part - 1)->layout.notes)
      continue;
    for (const std::string& note : part.layout.notes) lines.push_back(fmt::format("{}: {}", part.name, note));
  }
  if (!layout_.has_names && !settings_.header && !settings_.one_column && layout_.format == Format::csv) {
    lines.push_back(fmt::format(
        "{}: no header was found, so the columns are V1, V2, ...; --header yes takes the first row for one",
        name()));
  }
  return lines;
}

}  // namespace roughcut
