#include <algorithm>
#include <set>

#include "read/formats.hpp"
#include "read/header.hpp"
#include "read/numbers.hpp"
#include "read/scanner.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

using Rows = std::span<const SampleRow>;

/// The first rows of a wider table would take much memory.
constexpr std::size_t most_columns_kept = 2000;

/// The separator that a first line of "sep=;" names.
std::optional<char> announced_separator(std::string_view head) {
  std::string_view line = head.substr(0, std::min<std::size_t>(head.find_first_of("\r\n"), 8));
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || folded(line.substr(0, 4)) != "sep=") return std::nullopt;
  return std::string_view(",;\t| :~^").find(line[4]) != std::string_view::npos ? std::optional(line[4])
                                                                               : std::nullopt;
}

template <class Test>
bool has_cell(Rows rows, std::size_t column, const Test& test) {
  return std::any_of(rows.begin(), rows.end(), [&](const SampleRow& row) {
    return column < row.cells.size() && test(row.cells[column]);
  });
}

bool is_empty_column(Rows rows, std::size_t column) {
  return !has_cell(rows, column, [](const std::string& cell) { return !cell.empty(); });
}

/// Text and padded codes are kept as they are written, which spares a second reading.
Storage storage_for(Rows rows, std::size_t column, bool is_ordered, const ReadSettings& settings) {
  const auto needs_spelling = [&](const std::string& cell) {
    if (cell.starts_with('0') && cell.size() > 2 && std::all_of(cell.begin(), cell.end(), is_digit))
      return true;
    return !is_ordered && !settings.marks_gap(cell) && !number_value(cell, '.');
  };
  return has_cell(rows, column, needs_spelling) ? Storage::words : Storage::numbers;
}

/// No code or version looks like -1.5, 1.025 or 1.234567.
bool is_surely_measured(const std::string& cell) {
  const std::size_t mark = cell.find('.');
  if (mark == std::string::npos) return false;
  const std::string_view fraction = std::string_view(cell).substr(mark + 1);
  return (cell.starts_with('-') || fraction.size() > (fraction.starts_with('0') ? 2 : 5)) &&
         number_value(cell, '.');
}

/// Spreadsheets leave out the separators before empty cells at the end of some rows. A short row is taken for
/// that if full rows show the last columns to be empty: always, or mostly where several rows are short.
void allow_short_rows(Rows rows, FileLayout& layout) {
  const std::size_t columns = layout.columns.size();
  const auto count_rows = [&](const auto& test) {
    return std::count_if(rows.begin(), rows.end(), [&](const SampleRow& row) { return test(row.cells); });
  };
  const auto full = count_rows([&](const auto& cells) { return cells.size() >= columns; });
  // A row of one cell is a footer.
  const std::size_t fewest_cells = columns > 2 ? 2 : 1;
  for (std::size_t last = columns - 1; last >= fewest_cells; --last) {
    const auto filled =
        count_rows([&](const auto& cells) { return last < cells.size() && !cells[last].empty(); });
    const auto lacking = count_rows([&](const auto& cells) { return cells.size() <= last; });
    if (filled >= full || (filled > 0 && (lacking < 2 || 2 * filled > std::ssize(rows)))) break;
    ++layout.optional_columns;
  }
  if (layout.optional_columns > 0 && full < std::ssize(rows))
    layout.notes.emplace_back("some rows end early, and their last cells are read as empty");
}

bool has_row_labels(Rows rows) {
  std::set<std::string_view> labels;
  return std::all_of(rows.begin(), rows.end(), [&](const SampleRow& row) {
    return !row.cells.empty() && !row.cells[0].empty() && labels.insert(row.cells[0]).second;
  });
}

/// Row labels are names even when they are numbers: pandas' index may be shuffled, and give the class away.
void name_columns(const Sample& sample, const SampleRow& header, Rows data, FileLayout& layout) {
  CellCursor cursor(header.text, sample.dialect);
  std::vector<std::string> names;
  try {
    names = cursor.take_record();
  } catch (const LineFault& fault) {
    throw LineFault(header.line, "{}", fault.what());
  }
  for (const std::string& name : names) require_utf8(name, header.line);
  // R's write.table gives its row labels no cell in the header. A few distinct cells may be chance, unless
  // the file looks like R's in another way.
  const bool like_r = data.size() >= 8 || sample.dialect.separator == ' ' ||
                      sample.dialect.separator == '\t' ||
                      (header.text.starts_with('"') && !data.empty() && data[0].text.starts_with('"')) ||
                      (data.size() > 1 && data[0].text.starts_with('1') && data[1].text.starts_with('2'));
  if (like_r && names.size() + 1 == sample.width && !is_empty_column(data, names.size()) &&
      has_row_labels(data)) {
    names.insert(names.begin(), std::string());
  }
  while (names.size() > 1 && names.back().empty() && is_empty_column(data, names.size() - 1))
    names.pop_back();
  for (std::string& name : names) layout.columns.push_back({std::move(name)});
  if (layout.columns.size() > 1 && layout.columns[0].name.empty() && has_row_labels(data)) {
    layout.columns[0].declared = Declared::categories;
    layout.notes.emplace_back("the first column has no name, and is read as the rows' labels");
  }
  layout.has_names = true;
}

/// Whether a copy of the header cannot be a row of data.
bool stands_out(const SampleRow& header, Rows data, const std::vector<bool>& is_ordered) {
  const std::vector<std::string>& names = header.cells;
  for (std::size_t column = 0; names.size() > 1 && column < std::min(names.size(), is_ordered.size());
       ++column) {
    const auto has_name = [&](const SampleRow& row) {
      return column < row.cells.size() && row.cells[column] == names[column] && row.cells != names;
    };
    if (names[column].empty() || number_value(names[column], '.') ||
        std::any_of(data.begin(), data.end(), has_name))
      continue;
    if (is_ordered[column] || names[column].size() > 2) return true;
  }
  return false;
}

std::string line_of(const SampleRow& row) {
  return std::string(row.text.substr(0, row.text.find_last_not_of("\r\n") + 1));
}

/// NumPy writes its header as a comment. In "# of rooms" the sign is part of the name.
std::optional<SampleRow> commented_header(const Sample& sample, const SampleRow& title) {
  if (!title.text.starts_with("# ") || title.text.find(':') != std::string_view::npos) return std::nullopt;
  const std::size_t mark = sample.dialect.separator == ' ' ? 1 : 0;
  if (sample.width < 2 || title.cells.size() != sample.width + mark) return std::nullopt;
  if (mark == 0 && folded(title.text.substr(0, 5)) == "# of ") return title;
  return SampleRow{{}, title.text.substr(2), title.line};
}

/// The decimal mark in the first cell of a column that can be read only one way. Else `doubt` gets any cell
/// that can be read both ways.
std::optional<char> decimal_in_column(Rows data, std::size_t column, std::optional<Question>& doubt) {
  const SampleRow* doubtful = nullptr;
  for (const SampleRow& row : data) {
    if (column >= row.cells.size() || row.cells[column].find_first_of(".,") == std::string::npos) continue;
    if (is_address(row.cells[column])) continue;
    const bool by_point = number_value(row.cells[column], '.').has_value();
    const bool by_comma = number_value(row.cells[column], ',').has_value();
    if (by_point != by_comma) return by_point ? '.' : ',';
    if (by_point && doubtful == nullptr) doubtful = &row;
  }
  if (doubtful != nullptr && !doubt) doubt = doubtful_mark(doubtful->cells[column], doubtful->line);
  return std::nullopt;
}

std::optional<char> decimal_shown(const Sample& sample, Rows data, const std::vector<bool>& is_ordered,
                                  std::vector<Question>& questions) {
  std::size_t points = 0;
  std::size_t commas = 0;
  std::optional<Question> doubt;
  for (std::size_t column = 0; column < is_ordered.size(); ++column) {
    if (!is_ordered[column]) continue;
    if (const auto mark = decimal_in_column(data, column, doubt)) ++(mark == '.' ? points : commas);
  }
  // Semicolons hint at a country where the point marks thousands.
  const bool is_unsure = points + commas == 0 ? sample.dialect.separator == ';' : points > 0 && commas > 0;
  // Between commas, "1,2" is as likely a list as a number.
  const bool may_be_lists = commas > 0 && sample.dialect.separator == ',';
  if (doubt && (is_unsure || may_be_lists)) {
    questions.push_back(*doubt);
    return '.';
  }
  return points + commas == 0 ? std::nullopt : std::optional(commas > points ? ',' : '.');
}

}  // namespace

std::optional<FileLayout> delimited_layout(std::string_view head, bool is_whole,
                                           const ReadSettings& settings) {
  const bool head_is_long = head.size() > std::size_t{8} << 20;
  const std::size_t rows_needed = is_whole ? 0 : (head_is_long ? 2 : 12) + settings.skip_units.value_or(0);
  if (count_lines(head) < rows_needed) return std::nullopt;
  FileLayout layout;
  ReadSettings settled = settings;
  const std::optional<char> announced = announced_separator(head);
  if (!settled.separator) settled.separator = announced;
  Sample sample = best_sample(head, settled);
  if (announced && !sample.rows.empty()) sample.rows.erase(sample.rows.begin());
  if (sample.rows.size() < rows_needed) return std::nullopt;
  layout.dialect = sample.dialect;
  layout.data_offset = head.size();
  if (sample.rows.empty()) return layout;

  const TableStart start = find_table_start(sample, settings);
  layout.questions = start.questions;
  const Rows data = Rows(sample.rows).subspan(start.data);
  std::size_t titles = start.header.value_or(start.data);
  std::optional<SampleRow> header;
  if (start.header) {
    header = sample.rows[*start.header];
  } else if (titles > 0 && settings.header != false &&
             (header = commented_header(sample, sample.rows[titles - 1]))) {
    --titles;
    if (header->text != sample.rows[titles].text && sample.dialect.separator != ' ')
      layout.notes.emplace_back("the header's '# ' is read as a comment mark; --skip-lines 0 keeps it");
  }
  if (header) {
    name_columns(sample, *header, data, layout);
    allow_short_rows(data, layout);
    if (stands_out(*header, data, start.is_ordered)) layout.header_lines.push_back(line_of(*header));
    // Rows that the user skips may be like any others.
    for (std::size_t row = start.header.value_or(start.data) + 1; row < start.data; ++row) {
      if (!settings.skip_units || stands_out(sample.rows[row], data, start.is_ordered))
        layout.header_lines.push_back(line_of(sample.rows[row]));
    }
  } else {
    layout.columns.resize(std::max<std::size_t>(sample.width, 1));
    layout.optional_columns = sample.width > 1 && is_empty_column(data, sample.width - 1) ? 1 : 0;
  }
  if (titles > 0) {
    layout.notes.push_back(fmt::format("skipped {} above the table, from '{}'; --skip-lines sets how many",
                                       counted(titles, "line"), excerpt(trim(sample.rows[0].text))));
    if (sample.rows[0].text.starts_with("```")) layout.footer_lines = 1;
  }
  if (start.header && start.data > *start.header + 1 && !settings.skip_units) {
    layout.notes.push_back(fmt::format(
        "skipped {} below the header, from '{}', as units or more names; --skip-units sets how many",
        counted(start.data - *start.header - 1, "row"), excerpt(trim(sample.rows[*start.header + 1].text))));
  }
  for (std::size_t column = 0; column < std::min(layout.columns.size(), start.is_ordered.size()); ++column) {
    ColumnLayout& own = layout.columns[column];
    own.may_hold_codes = !has_cell(data, column, is_surely_measured);
    if (own.may_hold_codes || !start.is_ordered[column])
      own.storage = storage_for(data, column, start.is_ordered[column], settings);
  }
  layout.decimal =
      settings.decimal ? settings.decimal : decimal_shown(sample, data, start.is_ordered, layout.questions);
  if (layout.columns.size() <= most_columns_kept) {
    TextRows rows;
    for (const SampleRow& row : data) {
      if (row.cells.size() >= layout.columns.size()) rows.push_back(row.cells);
    }
    layout.first_rows = std::make_shared<const TextRows>(std::move(rows));
  }

  const SampleRow& edge = data.empty() ? sample.rows.back() : data.front();
  layout.data_offset = edge.text.data() - head.data() + (data.empty() ? edge.text.size() : 0);
  layout.data_line = 1 + edge.line + (data.empty() ? count_lines(edge.text) : 0);
  return layout;
}

}  // namespace roughcut
