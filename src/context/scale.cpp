#include "context/scale.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <unordered_map>

#include "error.hpp"
#include "table/cell_text.hpp"
#include "table/cleaning.hpp"
#include "table/equal_width.hpp"
#include "table/ranking.hpp"
#include "text/yes_no.hpp"

namespace roughcut::formal {
namespace {

/// The first pair is for later rows alone: as text, 0 and 1 are categories that the user asked for.
constexpr auto spellings = std::span(yes_no_words).subspan(2);

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

/// Unset if the text is neither.
std::optional<bool> answer_in(const std::string& text) {
  return roughcut::answer_in(lower_case(text), spellings);
}

/// Whether gaps are the column's way of saying no.
bool is_ticked(const Column& column) {
  if (column.type == ColumnType::numeric) {
    return count_missing(column.values) > 0 &&
           std::count(column.values.begin(), column.values.end(), 0.0) == 0;
  }
  const auto is_no = [](const std::string& level) { return answer_in(level) == false; };
  const auto is_cross = [](const std::string& level) { return lower_case(level) == "x"; };
  return std::any_of(column.levels.begin(), column.levels.end(), is_cross) ||
         (count_missing(column.values) > 0 &&
          std::none_of(column.levels.begin(), column.levels.end(), is_no));
}

bool has_repeats(const std::vector<std::string>& texts) {
  return std::adjacent_find(texts.begin(), texts.end()) != texts.end();
}

/// ISO 8601's T keeps a space out of the attribute's name.
std::string bound_text(const Column& column, double bound) {
  std::string text = cell_text(column, bound);
  std::replace(text.begin(), text.end(), ' ', 'T');
  return text;
}

/// The cuts, rounded as far as they stay apart: to the day, to the second, or to six digits or more.
std::vector<std::string> bound_texts(const Column& column, const std::vector<double>& cuts) {
  std::vector<std::string> bounds(cuts.size());
  for (const double step : {day_seconds, 1.0}) {
    if (column.quantity == Quantity::number) break;
    const auto lies_between_steps = [&](double cell) { return std::abs(std::fmod(cell, step)) > 0; };
    if (step > 1 && std::any_of(column.values.begin(), column.values.end(), lies_between_steps)) continue;
    for (std::size_t i = 0; i < cuts.size(); ++i)
      bounds[i] = bound_text(column, std::floor(cuts[i] / step) * step);
    if (!has_repeats(bounds)) return bounds;
  }
  for (int digits = 6;; ++digits) {
    for (std::size_t i = 0; i < cuts.size(); ++i) bounds[i] = fmt::format("{:.{}g}", cuts[i], digits);
    if (!has_repeats(bounds)) return bounds;
  }
}

/// "..1.5", "1.5..3" and "3..", with no commas or brackets to upset a list or a shell.
std::vector<std::string> interval_labels(const std::vector<std::string>& bounds) {
  std::vector<std::string> labels{".." + bounds.front()};
  for (std::size_t i = 0; i < bounds.size(); ++i)
    labels.push_back(bounds[i] + ".." + (i + 1 < bounds.size() ? bounds[i + 1] : ""));
  return labels;
}

std::int32_t interval_of(const Scale& scale, double value) {
  return static_cast<std::int32_t>(points_below(scale.cuts, value));
}

/// Hands out the codes of a scale's categories, new ones included.
class Categories {
 public:
  explicit Categories(Scale& scale) : scale_(scale) {
    for (std::size_t code = scale.kind == Scale::Kind::yes_no ? 1 : 0; code < scale.labels.size(); ++code) {
      if (static_cast<std::int32_t>(code) != scale.gap_code) codes_.emplace(scale.labels[code], code);
    }
  }

  std::int32_t code_of(const std::string& text) {
    if (const auto answer = scale_.kind == Scale::Kind::yes_no ? answer_in(text) : std::nullopt)
      return *answer ? 0 : Scale::no;
    const auto [place, is_new] = codes_.emplace(text, scale_.labels.size());
    if (is_new) scale_.labels.push_back(text);
    return place->second;
  }

  /// A stored context may know a date by its seconds.
  std::int32_t code_of(const Column& column, double number) {
    const std::string plain = fmt::format("{}", number);
    return code_of(codes_.contains(plain) ? plain : cell_text(column, number));
  }

  std::int32_t gap_code(const Column& column) {
    if (scale_.gap_code == Scale::not_seen) {
      scale_.gap_code = static_cast<std::int32_t>(scale_.labels.size());
      const bool taken =
          codes_.contains("?") || std::count(column.levels.begin(), column.levels.end(), "?") > 0;
      scale_.labels.emplace_back(taken ? "(missing)" : "?");
    }
    return scale_.gap_code;
  }

 private:
  Scale& scale_;
  std::unordered_map<std::string, std::int32_t> codes_;
};

}  // namespace

std::string Scale::attribute_name(std::size_t code) const {
  return kind == Kind::yes_no && code == 0 ? column : column + '=' + labels[code];
}

bool is_yes_no(const Column& column) {
  if (column.type == ColumnType::numeric) {
    // Cell by cell, a test for 0 or 1 would be mispredicted half of the time.
    return std::none_of(column.values.begin(), column.values.end(),
                        [](double cell) { return std::abs(cell * (cell - 1)) > 0; });
  }
  return std::any_of(spellings.begin() + 1, spellings.end(), [&](const YesNo& answers) {
    return std::all_of(column.levels.begin(), column.levels.end(), [&](const std::string& level) {
      return lower_case(level) == answers.yes || lower_case(level) == answers.no;
    });
  });
}

Scale learn_scale(const Column& column, int bins, bool fill_gaps) {
  Scale scale{.column = column.name};
  if (is_yes_no(column)) {
    scale.kind = Scale::Kind::yes_no;
    scale.labels = {"yes"};
    if (is_ticked(column)) scale.gap_code = Scale::no;
  } else if (column.type == ColumnType::categorical) {
    scale.is_text = true;
  } else {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const double cell : column.values) {
      least = std::min(least, cell);
      most = std::max(most, cell);
    }
    scale.kind = Scale::Kind::intervals;
    if (least < most) {
      scale.cuts = equal_width_cuts(least, most, bins);
      scale.labels = interval_labels(bound_texts(column, scale.cuts));
    } else {
      // A constant has no width to divide, but later rows may fall on either side of it.
      scale.cuts = {std::nextafter(least, -HUGE_VAL), least};
      const std::string only = bound_text(column, least);
      scale.labels = {".." + only, only, only + ".."};
    }
    if (fill_gaps) scale.gap_code = interval_of(scale, known_mean(column.values));
  }
  return scale;
}

std::vector<std::int32_t> code_cells(Scale& scale, const Column& column) {
  const bool is_numeric = column.type == ColumnType::numeric;
  if (scale.kind == Scale::Kind::intervals && !is_numeric && !column.levels.empty()) {
    throw Error(ExitCode::bad_data,
                "'{}' held numbers, but now holds text; --numeric takes that text for gaps", scale.column);
  }
  Categories categories(scale);
  std::vector<std::int32_t> level_codes(column.levels.size(), Scale::not_seen);
  std::vector<std::int32_t> codes(column.values.size());
  for (std::size_t row = 0; row < codes.size(); ++row) {
    const double cell = column.values[row];
    if (is_missing(cell)) {
      codes[row] = categories.gap_code(column);
    } else if (!is_numeric) {
      const auto level = static_cast<std::size_t>(cell);
      if (level_codes[level] == Scale::not_seen)
        level_codes[level] = categories.code_of(column.levels[level]);
      codes[row] = level_codes[level];
    } else if (scale.kind == Scale::Kind::intervals) {
      codes[row] = interval_of(scale, cell);
    } else if (scale.kind == Scale::Kind::yes_no && cell * (cell - 1) == 0) {
      codes[row] = static_cast<std::int32_t>(cell) - 1;
    } else {
      codes[row] = categories.code_of(column, cell + 0.0);
    }
  }
  return codes;
}

}  // namespace roughcut::formal
