#include "read/header.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "read/dates.hpp"
#include "read/dictionary.hpp"
#include "read/fault.hpp"
#include "read/numbers.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_title_rows = 60;

std::optional<double> ordered_value(const std::string& cell) {
  for (const char decimal : {'.', ','}) {
    if (const auto value = number_value(cell, decimal)) return value;
  }
  for (const DateOrder order : date_orders) {
    if (const auto moment = parse_moment(cell, order)) return moment->seconds;
  }
  return std::nullopt;
}

/// a, b, c, ... are names even in a table whose values are such letters.
bool is_alphabet(const std::vector<std::string>& cells) {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (cells[column].size() != 1 || static_cast<std::size_t>((cells[column][0] | 0x20) - 'a') != column)
      return false;
  }
  return cells.size() > 1;
}

/// Equal, or numbered alike, as id7 and id12 are.
bool are_alike(std::string_view a, std::string_view b) {
  const auto stem = [](std::string_view text) {
    return text.substr(0, text.find_last_not_of("0123456789") + 1);
  };
  return a == b || (stem(a) == stem(b) && stem(a) != a && stem(b) != b && !stem(a).empty());
}

/// How one row compares with the columns below it.
struct Evidence {
  std::size_t filled = 0;
  std::size_t distinct = 0;
  /// Its cells in ordered columns: numbers, and texts not seen again.
  std::vector<double> numbers;
  std::size_t words = 0;
  /// Its texts that are seen again below, and those in text columns that are not, though others repeat.
  std::size_t recurring = 0;
  std::size_t outstanding = 0;
};

class Judge {
 public:
  Judge(const Sample& sample, const ReadSettings& settings)
      : is_ordered(sample.width), rows_(sample.rows), width_(sample.width), settings_(settings) {
    for (std::size_t column = 0; column < width_; ++column) {
      int lead = 0;
      bool has_numbers = false;
      // The later rows are surely data. A few known cells tell, and wide tables have many columns.
      for (std::size_t row = rows_.size(); row-- > rows_.size() / 2 && std::abs(lead) < 8;) {
        if (rows_[row].cells.size() != width_ || settings.marks_gap(rows_[row].cells[column])) continue;
        const bool is_number = ordered_value(rows_[row].cells[column]).has_value();
        lead += is_number ? 1 : -1;
        has_numbers = has_numbers || is_number;
      }
      is_ordered[column] = has_numbers && lead >= 0;
    }
  }

  std::vector<bool> is_ordered;

  Evidence weigh(std::size_t row) const {
    Evidence evidence;
    const std::vector<std::string>& cells = rows_[row].cells;
    Dictionary distinct;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string& cell = cells[column];
      if (cell.empty()) continue;
      ++evidence.filled;
      distinct.add(cell, 0);
      if (column >= width_ || settings_.marks_gap(cell)) continue;
      if (const auto value = is_ordered[column] ? ordered_value(cell) : std::nullopt) {
        evidence.numbers.push_back(*value);
      } else {
        weigh_text(row, column, evidence);
      }
    }
    evidence.distinct = distinct.size();
    return evidence;
  }

  bool is_comment(std::size_t row) const {
    return rows_[row].text.starts_with("# ") || rows_[row].text.starts_with("```");
  }

  /// Too empty to be the header. An export's details take two cells: "Saved on:", and a date.
  bool is_slight(std::size_t row, const Evidence& evidence) const {
    const bool is_detail = evidence.filled == 2 && width_ > 2 && rows_[row].cells[0].ends_with(':');
    return is_comment(row) || is_detail || 2 * evidence.filled <= filled_width();
  }

  /// Whether the row names columns. None if it may as well be data.
  std::optional<bool> holds_names(std::size_t row, const Evidence& evidence) const {
    if (is_alphabet(rows_[row].cells)) return true;
    // A row that cannot be split is left for the parser to report.
    if (rows_[row].cells.empty()) return true;
    const std::size_t numbers = evidence.numbers.size();
    if (numbers == 0 && evidence.words > 0) {
      // One stray word in a row that is otherwise like the rest.
      return evidence.words == 1 && evidence.recurring > 2 && evidence.outstanding == 0 ? std::nullopt
                                                                                        : std::optional(true);
    }
    if (numbers == 0) return text_holds_names(row, evidence);
    if (evidence.words >= 2 * numbers || has_numbers_for_names(row, evidence)) return true;
    // A word among many numbers is a stray, which the column's type will report.
    const bool has_sign_of_names = numbers < 4 * evidence.words && evidence.recurring == 0;
    return has_sign_of_names ? std::nullopt : std::optional(false);
  }

  bool holds_units(std::size_t row) const {
    const Evidence evidence = weigh(row);
    if (width_ < 2 || rows_[row].cells.size() > width_ || !evidence.numbers.empty() || evidence.words == 0)
      return false;
    return evidence.recurring == 0 && (evidence.words > 1 || evidence.filled == 1);
  }

 private:
  /// For a row with no cell in an ordered column.
  std::optional<bool> text_holds_names(std::size_t row, const Evidence& evidence) const {
    // Names are distinct, and only that of the row labels may be lacking.
    const bool is_full = evidence.distinct + (rows_[row].cells[0].empty() ? 1 : 0) >=
                         std::min(filled_width(), rows_[row].cells.size());
    if (evidence.recurring <= evidence.outstanding &&
        (is_full || (evidence.recurring == 0 && evidence.outstanding > 1)))
      return true;
    const bool recurs_plainly = evidence.recurring >= std::max<std::size_t>(3 * evidence.outstanding, 1) &&
                                (evidence.recurring > 2 || !is_full || width_ == 1);
    return recurs_plainly ? std::optional(false) : std::nullopt;
  }

  /// The width without trailing separators.
  std::size_t filled_width() const {
    std::size_t width = 0;
    for (const SampleRow& row : rows_) {
      std::size_t size = std::min(row.cells.size(), width_);
      while (size > width && row.cells[size - 1].empty()) --size;
      width = std::max(width, size);
    }
    return width;
  }

  void weigh_text(std::size_t row, std::size_t column, Evidence& evidence) const {
    std::set<std::string_view> below;
    std::size_t count = 0;
    for (std::size_t later = row + 1; later < rows_.size(); ++later) {
      const std::vector<std::string>& cells = rows_[later].cells;
      if (cells.size() != width_ || cells[column].empty()) continue;
      // Joined files repeat their header.
      if (are_alike(cells[column], rows_[row].cells[column]) && !is_seldom_repeat(row, later)) {
        ++evidence.recurring;
        return;
      }
      if (!is_ordered[column]) below.insert(cells[column]);
      ++count;
    }
    if (is_ordered[column]) {
      ++evidence.words;
    } else if (count > 0 && 2 * below.size() <= count) {
      ++evidence.outstanding;
    }
  }

  /// Whether `later` is a copy of `row` in a table whose other rows share no cell with it.
  bool is_seldom_repeat(std::size_t row, std::size_t later) const {
    const std::vector<std::string>& cells = rows_[row].cells;
    if (width_ < 2 || cells != rows_[later].cells) return false;
    return std::none_of(rows_.begin() + row + 1, rows_.end(), [&](const SampleRow& other) {
      return other.cells.size() == width_ && other.cells != cells &&
             !std::equal(cells.begin(), cells.end(), other.cells.begin(), std::not_equal_to());
    });
  }

  /// Years, wavelengths, or the 0, 1, 2, ... that pandas writes.
  bool has_numbers_for_names(std::size_t row, const Evidence& evidence) const {
    const std::vector<double>& numbers = evidence.numbers;
    const auto rises = [](const std::vector<double>& values) {
      return std::adjacent_find(values.begin(), values.end(), std::greater_equal()) == values.end();
    };
    if (numbers.size() < 2 || !rises(numbers) || evidence.recurring > 0 || row + 1 == rows_.size())
      return false;
    const bool by_one = numbers.back() - numbers.front() == static_cast<double>(numbers.size() - 1);
    if (evidence.words > 0 || (by_one && evidence.outstanding > 0)) return true;
    const std::vector<double> next = weigh(row + 1).numbers;
    const auto is_year = [](double value) {
      return value >= 1900 && value <= 2100 && value == std::floor(value);
    };
    if (std::all_of(numbers.begin(), numbers.end(), is_year))
      return !std::any_of(next.begin(), next.end(), is_year);
    const bool next_is_whole =
        std::all_of(next.begin(), next.end(), [](double x) { return x == std::floor(x); });
    if (by_one && numbers.front() == 0 && (numbers.size() > 3 || !next_is_whole))
      return !next_is_whole || !rises(next);
    return numbers.size() >= 8 && !rises(next);
  }

  const std::vector<SampleRow>& rows_;
  std::size_t width_;
  const ReadSettings& settings_;
};

/// The fullest row of names above the data.
std::optional<std::size_t> header_below_titles(const Sample& sample, const Judge& judge) {
  std::optional<std::size_t> best;
  std::size_t most_names = 0;
  for (std::size_t row = 0; row < std::min(most_title_rows, sample.rows.size()); ++row) {
    const Evidence evidence = judge.weigh(row);
    if (judge.is_slight(row, evidence)) {
      if (best || (row > 0 && evidence.numbers.size() > 1 && !judge.is_comment(row))) break;
      continue;
    }
    const std::size_t size = sample.rows[row].cells.size();
    if (judge.holds_names(row, evidence) != true) break;
    // Rows of full width are passed over only for a row that stands out.
    if (row > 0 && sample.rows[row - 1].cells.size() == sample.width &&
        evidence.words + evidence.outstanding == 0)
      break;
    // Only a row of group names, or a title of many words, gives way to the row below it.
    if (best && evidence.words == 0 && evidence.outstanding < evidence.filled) break;
    const std::size_t names = size > sample.width && evidence.filled > sample.width ? 0 : evidence.distinct;
    if (!best || names > most_names) {
      best = row;
      most_names = names;
    }
    if (most_names >= sample.width) break;
  }
  return best;
}

}  // namespace

TableStart find_table_start(const Sample& sample, const ReadSettings& settings) {
  const Judge judge(sample, settings);
  TableStart start{std::nullopt, 0, judge.is_ordered};
  const bool seeks_titles = !settings.skip_lines && !settings.one_column;
  if (seeks_titles && settings.header != false) start.header = header_below_titles(sample, judge);
  if (!start.header) {
    // With no header below it, a line is a title only if it cannot be a row.
    const auto is_title = [&](std::size_t row) {
      const std::vector<std::string>& cells = sample.rows[row].cells;
      return judge.is_comment(row) || (cells.size() == 1 && sample.width > 2 && !ordered_value(cells[0]));
    };
    while (seeks_titles && start.data + 1 < sample.rows.size() && is_title(start.data)) ++start.data;
    const std::optional<bool> names =
        settings.header ? settings.header : judge.holds_names(start.data, judge.weigh(start.data));
    if (!names) {
      throw LineFault(
          sample.rows[start.data].line,
          "this row may be the columns' names or data; say which with --header yes or --header no");
    }
    if (!*names) return start;
    start.header = start.data;
  }
  start.data = *start.header + 1;
  if (settings.skip_units) {
    start.data = std::min(start.data + *settings.skip_units, sample.rows.size());
  } else if (start.data + 1 < sample.rows.size() && judge.holds_units(start.data)) {
    ++start.data;
  }
  return start;
}

}  // namespace roughcut
