#include <algorithm>
#include <set>

#include "read/formats.hpp"
#include "read/header.hpp"
#include "read/numbers.hpp"
#include "read/unicode.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

using Rows = std::span<const SampleRow>;

/// The separator that a first line of "sep=;" names.
std::optional<char> announced_separator(std::string_view head) {
  std::string_view line = head.substr(0, std::min<std::size_t>(head.find_first_of("\r\n"), 8));
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || folded(line.substr(0, 4)) != "sep=") return std::nullopt;
  return std::string_view(",;\t| :~^").find(line[4]) != std::string_view::npos ? std::optional(line[4])
                                                                               : std::nullopt;
}

bool is_empty_column(Rows rows, std::size_t column) {
  return std::all_of(rows.begin(), rows.end(), [&](const SampleRow& row) {
    return column >= row.cells.size() || row.cells[column].empty();
  });
}

bool holds_text(Rows rows, std::size_t column, const ReadSettings& settings) {
  return std::any_of(rows.begin(), rows.end(), [&](const SampleRow& row) {
    return column < row.cells.size() && !settings.marks_gap(row.cells[column]) &&
           !number_value(row.cells[column], '.');
  });
}

bool has_row_labels(Rows rows) {
  std::set<std::string_view> labels;
  return std::all_of(rows.begin(), rows.end(), [&](const SampleRow& row) {
    return !row.cells.empty() && !row.cells[0].empty() && labels.insert(row.cells[0]).second;
  });
}

/// Row labels are names even when they are numbers: pandas' index may be shuffled, and give the class away.
void name_columns(const Sample& sample, const SampleRow& header, Rows data, Layout& layout) {
  CellCursor cursor(header.text, sample.dialect);
  std::vector<std::string> names;
  try {
    names = cursor.take_record();
  } catch (const LineFault& fault) {
    throw LineFault(header.line, "{}", fault.what());
  }
  for (const std::string& name : names) require_utf8(name, header.line);
  // R's write.table gives its row labels no cell in the header.
  const bool like_r = sample.dialect.separator == ' ' || sample.dialect.separator == '\t' ||
                      (header.text.starts_with('"') && !data.empty() && data[0].text.starts_with('"'));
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
std::optional<char> decimal_in_column(Rows data, std::size_t column, std::optional<LineFault>& doubt) {
  const SampleRow* doubtful = nullptr;
  for (const SampleRow& row : data) {
    if (column >= row.cells.size() || row.cells[column].find_first_of(".,") == std::string::npos) continue;
    if (is_address(row.cells[column])) continue;
    const bool by_point = number_value(row.cells[column], '.').has_value();
    const bool by_comma = number_value(row.cells[column], ',').has_value();
    if (by_point != by_comma) return by_point ? '.' : ',';
    if (by_point && doubtful == nullptr) doubtful = &row;
  }
  if (doubtful != nullptr && !doubt)
    doubt = LineFault(doubtful->line, "{}", doubtful_mark(doubtful->cells[column]));
  return std::nullopt;
}

std::optional<char> decimal_shown(const Sample& sample, Rows data, const std::vector<bool>& is_ordered) {
  std::size_t points = 0;
  std::size_t commas = 0;
  std::optional<LineFault> doubt;
  for (std::size_t column = 0; column < is_ordered.size(); ++column) {
    if (!is_ordered[column]) continue;
    if (const auto mark = decimal_in_column(data, column, doubt)) ++(mark == '.' ? points : commas);
  }
  // Semicolons hint at a country where the point marks thousands.
  const bool is_unsure = points + commas == 0 ? sample.dialect.separator == ';' : points > 0 && commas > 0;
  // Between commas, "1,2" is as likely a list as a number.
  const bool may_be_lists = commas > 0 && sample.dialect.separator == ',';
  if (doubt && (is_unsure || may_be_lists)) throw LineFault(*doubt);
  return points + commas == 0 ? std::nullopt : std::optional(commas > points ? ',' : '.');
}

}  // namespace

std::optional<Layout> delimited_layout(std::string_view head, bool is_whole, const ReadSettings& settings) {
  const bool head_is_long = head.size() > std::size_t{8} << 20;
  const std::size_t rows_needed = is_whole ? 0 : (head_is_long ? 2 : 12) + settings.skip_units.value_or(0);
  if (count_lines(head) < rows_needed) return std::nullopt;
  Layout layout;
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
    if (stands_out(*header, data, start.is_ordered))
      layout.header_line = header->text.substr(0, header->text.find_last_not_of("\r\n") + 1);
  } else {
    layout.columns.resize(std::max<std::size_t>(sample.width, 1));
    layout.last_is_optional = sample.width > 1 && is_empty_column(data, sample.width - 1);
  }
  if (titles > 0) {
    layout.notes.push_back(fmt::format("skipped {} above the table, from '{}'; --skip-lines sets how many",
                                       counted(titles, "line"), excerpt(trim(sample.rows[0].text))));
    if (sample.rows[0].text.starts_with("```")) layout.footer_lines = 1;
  }
  if (start.header && start.data > *start.header + 1 && !settings.skip_units) {
    layout.notes.push_back(fmt::format("skipped '{}' as a row of units; --skip-units 0 keeps it",
                                       excerpt(trim(sample.rows[start.data - 1].text))));
  }
  for (std::size_t column = 0; column < std::min(layout.columns.size(), start.is_ordered.size()); ++column) {
    if (!start.is_ordered[column] && holds_text(data, column, settings))
      layout.columns[column].storage = Storage::words;
  }
  layout.decimal = settings.decimal ? settings.decimal : decimal_shown(sample, data, start.is_ordered);

  const SampleRow& edge = data.empty() ? sample.rows.back() : data.front();
  layout.data_offset = edge.text.data() - head.data() + (data.empty() ? edge.text.size() : 0);
  layout.data_line = 1 + edge.line + (data.empty() ? count_lines(edge.text) : 0);
  return layout;
}

}  // namespace roughcut
