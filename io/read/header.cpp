#include "read/header.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "read/dates.hpp"
#include "read/gap_marks.hpp"
#include "read/numbers.hpp"
#include "text/dictionary.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_title_rows = 60;
constexpr std::size_t most_rows_below_header = 4;
/// Among fewer rows, one with a word for a number says little.
constexpr std::size_t fewest_rows_for_oddity = 8;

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

bool is_year(double value) {
  return value >= 1900 && value <= 2100 && value == std::floor(value);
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
  /// How likely a row of data is to have such outstanding texts, judged by how many others occur just once.
  double chance = 1;
  /// In ordered columns: its empty cells where no row below has one, its gap marks, and those of its words
  /// that hint at a gap.
  std::size_t blanks = 0;
  std::size_t marks = 0;
  std::size_t hints = 0;
  /// Its numbers that are years, above a number that is none.
  std::size_t years = 0;
};

/// As below a row of names that each span several years.
bool is_run_of_years(const Evidence& evidence) {
  const std::vector<double>& numbers = evidence.numbers;
  const auto [first, last] = std::minmax_element(numbers.begin(), numbers.end());
  return numbers.size() > 1 && evidence.years == numbers.size() && evidence.recurring == 0 &&
         *last - *first < static_cast<double>(numbers.size());
}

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
      const bool is_in_order = column < width_ && is_ordered[column];
      evidence.blanks += is_in_order && cell.empty() && is_full_below(row, column) ? 1 : 0;
      if (cell.empty()) continue;
      ++evidence.filled;
      distinct.add(cell, 0);
      if (column >= width_) continue;
      if (settings_.marks_gap(cell)) {
        evidence.marks += is_in_order ? 1 : 0;
        continue;
      }
      if (const auto value = is_in_order ? ordered_value(cell) : std::nullopt) {
        evidence.numbers.push_back(*value);
        evidence.years += is_year(*value) && !has_year_below(row, column) ? 1 : 0;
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
    if (evidence.years == numbers && evidence.recurring == 0 && evidence.words + evidence.outstanding > 0)
      return true;
    // A word among many numbers is a stray, which the column's type will report.
    const bool has_sign_of_names = numbers < 4 * evidence.words && evidence.recurring == 0;
    return has_sign_of_names ? std::nullopt : std::optional(false);
  }

  /// Whether a row below the header is more of the header: units, types, a survey's questions. None if it may
  /// as well be data.
  std::optional<bool> continues_header(std::size_t row, std::size_t header) const {
    const Evidence evidence = weigh(row);
    if (width_ < 2 || evidence.filled > width_ || is_copied_among_data(row)) return false;
    if (!evidence.numbers.empty()) return is_run_of_years(evidence) ? std::nullopt : std::optional(false);
    if (evidence.recurring == 0 && (evidence.words > 1 || (evidence.words == 1 && evidence.filled == 1)))
      return true;
    // A row of data whose numbers are unknown.
    if (evidence.marks + evidence.hints > 0 && evidence.hints == evidence.words) return false;
    // A survey lists the choices of one question under one name, and they recur as its answers.
    if (evidence.blanks > 0 && fills_in_names(row, header)) return true;
    const std::size_t foreign = evidence.words + (evidence.chance < 0.1 ? evidence.outstanding : 0);
    const bool is_odd =
        foreign > 0 && evidence.words + evidence.blanks > 0 && rows_.size() > fewest_rows_for_oddity;
    // A type such as Orange's "d" may happen to be a category too.
    if (evidence.recurring > 0)
      return is_odd && foreign + evidence.blanks > evidence.recurring ? std::nullopt : std::optional(false);
    const bool follows_names = row > header + 1 && (foreign > 0 || evidence.filled == 1);
    const bool names_numbers = evidence.words > 0 && (evidence.blanks > 0 || foreign > 2);
    const bool repeats_a_word =
        foreign > 1 && foreign + evidence.blanks > 2 && evidence.distinct < evidence.filled;
    if (follows_names || names_numbers || repeats_a_word) return true;
    return is_odd || foreign > 1 ? std::nullopt : std::optional(false);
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

  /// Joined files repeat a row of the header only together with the row above it.
  bool is_copied_among_data(std::size_t row) const {
    for (std::size_t later = row + 1; later < rows_.size(); ++later) {
      if (rows_[later].cells == rows_[row].cells && rows_[later - 1].cells != rows_[row - 1].cells)
        return true;
    }
    return false;
  }

  /// Whether the row has text where the header has no name, the column of row labels aside.
  bool fills_in_names(std::size_t row, std::size_t header) const {
    const std::vector<std::string>& names = rows_[header].cells;
    const std::vector<std::string>& cells = rows_[row].cells;
    for (std::size_t column = 1; column < std::min(names.size(), cells.size()); ++column) {
      if (names[column].empty() && !cells[column].empty()) return true;
    }
    return false;
  }

  /// Whether the column's cells below `row` are all filled, but for copies of that row.
  bool is_full_below(std::size_t row, std::size_t column) const {
    return std::none_of(rows_.begin() + row + 1, rows_.end(), [&](const SampleRow& later) {
      return later.cells.size() == width_ && later.cells[column].empty() && later.cells != rows_[row].cells;
    });
  }

  bool has_year_below(std::size_t row, std::size_t column) const {
    for (std::size_t later = row + 1; later < rows_.size(); ++later) {
      const std::vector<std::string>& cells = rows_[later].cells;
      if (const auto value = column < cells.size() ? ordered_value(cells[column]) : std::nullopt)
        return *value > 1500 && *value < 2500 && *value == std::floor(*value);
    }
    return false;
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
    std::map<std::string_view, std::size_t> below;
    std::size_t count = 0;
    for (std::size_t later = row + 1; later < rows_.size(); ++later) {
      const std::vector<std::string>& cells = rows_[later].cells;
      if (cells.size() != width_ || cells[column].empty()) continue;
      // Joined files repeat their header.
      if (are_alike(cells[column], rows_[row].cells[column]) && !is_seldom_repeat(row, later)) {
        ++evidence.recurring;
        return;
      }
      if (!is_ordered[column]) ++below[cells[column]];
      ++count;
    }
    if (is_ordered[column]) {
      ++evidence.words;
      evidence.hints += hints_at_gap(rows_[row].cells[column]) ? 1 : 0;
    } else if (count > 0 && 2 * below.size() <= count) {
      ++evidence.outstanding;
      const auto singles =
          std::count_if(below.begin(), below.end(), [](const auto& text) { return text.second == 1; });
      evidence.chance *= static_cast<double>(singles + 1) / static_cast<double>(count + 1);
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
    if (std::all_of(numbers.begin(), numbers.end(), is_year)) return evidence.years == numbers.size();
    const std::vector<double> next = weigh(row + 1).numbers;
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
      start.questions.push_back({sample.rows[start.data].line, "this row may be the columns' names or data",
                                 "--header yes", "or --header no says which"});
    }
    if (names == false) return start;
    start.header = start.data;
  }
  start.data = *start.header + 1;
  if (settings.skip_units) {
    start.data = std::min(start.data + *settings.skip_units, sample.rows.size());
    return start;
  }
  std::optional<std::uint64_t> doubtful_line;
  for (; start.data + 1 < sample.rows.size() && start.data <= *start.header + most_rows_below_header;
       ++start.data) {
    const std::optional<bool> names = judge.continues_header(start.data, *start.header);
    if (names == false) break;
    if (!names && !doubtful_line) doubtful_line = sample.rows[start.data].line;
  }
  if (doubtful_line) {
    start.questions.push_back({*doubtful_line, "this row may be more of the header, or data",
                               fmt::format("--skip-units {}", start.data - *start.header - 1),
                               "leaves it out, and --skip-units 0 keeps it"});
  }
  return start;
}

}  // namespace roughcut
