#include "read/sample.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "read/fault.hpp"
#include "read/numbers.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_sample_rows = 300;
constexpr std::size_t fewest_sample_rows = 20;
constexpr std::size_t enough_sample_bytes = std::size_t{1} << 17;

Sample take_sample(std::string_view head, const Dialect& dialect) {
  Sample sample{dialect, {}};
  CellCursor cursor(head, dialect);
  std::map<std::size_t, std::size_t> rows_of_width;
  while (cursor.at != cursor.end && sample.rows.size() < most_sample_rows) {
    if (cursor.skip_empty_row()) continue;
    const auto start = static_cast<std::size_t>(cursor.at - head.data());
    if (start > enough_sample_bytes && sample.rows.size() >= fewest_sample_rows) break;
    SampleRow row{{}, {}, cursor.line};
    try {
      row.cells = cursor.take_record();
      ++rows_of_width[row.cells.size()];
    } catch (const LineFault&) {
      // It may be a title, or the dialect may be wrong. In the data, the parser will meet it again.
      cursor.at = head.data() + next_line(head, start);
      cursor.line = row.line + 1;
    }
    row.text = {head.data() + start, cursor.at};
    sample.rows.push_back(std::move(row));
  }
  for (const auto& [width, rows] : rows_of_width) {
    if (rows < sample.regular_rows) continue;
    sample.width = width;
    sample.regular_rows = rows;
  }
  return sample;
}

bool has_single_quoted_cell(const Sample& sample) {
  return std::any_of(sample.rows.begin(), sample.rows.end(), [](const SampleRow& row) {
    return std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
      return cell.size() > 2 && cell.front() == '\'' && cell.back() == '\'';
    });
  });
}

Sample sample_with(char separator, std::string_view head, const ReadSettings& settings) {
  Sample best = take_sample(head, {separator, settings.quoting.value_or(Quoting::doubled)});
  if (settings.quoting) return best;
  if (head.find("\\\"") != std::string_view::npos) {
    Sample other = take_sample(head, {separator, Quoting::backslash});
    if (other.regular_rows > best.regular_rows) return other;
  } else if (head.find('"') == std::string_view::npos && head.find('\'') != std::string_view::npos) {
    Sample other = take_sample(head, {separator, Quoting::single});
    if (other.regular_rows >= best.regular_rows + (has_single_quoted_cell(best) ? 0 : 1) &&
        other.rows.size() == best.rows.size()) {
      return other;
    }
  }
  return best;
}

double share_of_numbers(const Sample& sample) {
  double cells = 0;
  double numbers = 0;
  for (const SampleRow& row : std::span(sample.rows).subspan(sample.rows.size() > 1 ? 1 : 0)) {
    for (const std::string& cell : row.cells) {
      ++cells;
      numbers += number_value(cell, '.') || number_value(cell, ',') ? 1 : 0;
    }
  }
  return numbers / std::max(cells, 1.0);
}

double share_of_regular(const Sample& sample) {
  return static_cast<double>(sample.regular_rows) / static_cast<double>(sample.rows.size());
}

/// Spaces within names or sentences, in uneven numbers.
bool is_one_column_of_phrases(const Sample& sample) {
  return sample.dialect.separator == ' ' &&
         (sample.rows[0].cells.size() != sample.width || share_of_regular(sample) < 0.5) &&
         share_of_numbers(sample) == 0;
}

bool suits_better(const Sample& sample, const Sample& than) {
  const double lead = share_of_regular(sample) - share_of_regular(than);
  // Spaces stand in any text, so even rows are not enough: they must also set more numbers free.
  if (lead < 0 || (lead > 0 && sample.dialect.separator != ' ')) return lead > 0;
  return share_of_numbers(sample) > share_of_numbers(than) || share_of_regular(than) < 0.5;
}

}  // namespace

Sample best_sample(std::string_view head, const ReadSettings& settings) {
  if (settings.separator) return sample_with(*settings.separator, head, settings);
  std::optional<Sample> best;
  // The sign that text is less likely to hold comes first, and wins a tie.
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (head.find(separator) == std::string_view::npos || (separator == ' ' && settings.one_column)) continue;
    Sample sample = sample_with(separator, head, settings);
    if (sample.width > 1 && !is_one_column_of_phrases(sample) && (!best || suits_better(sample, *best)))
      best = std::move(sample);
  }
  return best ? std::move(*best) : sample_with(',', head, settings);
}

}  // namespace roughcut
