#include "read/gap_marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "read/numbers.hpp"
#include "table/column.hpp"
#include "text/unicode.hpp"

namespace roughcut {
namespace {

struct Range {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  /// A gap changes nothing.
  void add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

/// The range in runs of cells that are spread over the column. A pass over all cells would slow every load.
Range sampled_range(std::span<const double> values) {
  constexpr std::size_t run = 32;
  const std::size_t step = run * std::clamp<std::size_t>(values.size() / 512, 1, 32);
  Range range;
  for (std::size_t first = 0; first < values.size(); first += step) {
    for (const double value : values.subspan(first, std::min(run, values.size() - first))) range.add(value);
  }
  return range;
}

bool is_all_nines(double value) {
  return std::abs(value) >= 99 && fmt::format("{}", value).find_first_not_of("-.9") == std::string::npos;
}

bool stands_apart(double mark, std::span<const double> values) {
  Range others;
  std::size_t count = 0;
  for (const double value : values) {
    count += value == mark ? 1 : 0;
    if (value != mark) others.add(value);
  }
  if (count < 2 || others.least >= others.most) return false;
  const double distance = mark < 0 ? others.least - mark : mark - others.most;
  return distance > std::min(others.most - others.least, 0.8 * std::abs(mark));
}

}  // namespace

bool ReadSettings::marks_gap(std::string_view text, bool declared) const {
  static constexpr std::array<std::string_view, 12> usual{"?",    "NA",   "N/A",  "n/a",  "NaN", "nan",
                                                          "null", "NULL", "#N/A", "<NA>", "NaT", "\\N"};
  const auto is_in = [&](const auto& marks) {
    return std::find(marks.begin(), marks.end(), text) != marks.end();
  };
  return text.empty() || is_in(given_gap_marks) || (usual_gap_marks && !declared && is_in(usual));
}

bool is_gap_in_any_case(std::string_view text, const ReadSettings& settings) {
  constexpr std::array<std::string_view, 6> marks{"na", "n/a", "nan", "-nan", "null", "#n/a"};
  return settings.usual_gap_marks && text.size() <= 4 &&
         std::find(marks.begin(), marks.end(), folded(text)) != marks.end();
}

bool hints_at_gap(std::string_view text) {
  constexpr std::array<std::string_view, 14> hints{
      "-", "--", "---", ".", "–", "—", "n.a", "n.d", "nd", "none", "nil", "missing", "unknown", "undefined"};
  return text.starts_with('#') || is_infinite(text) ||
         std::find(hints.begin(), hints.end(), folded(text)) != hints.end();
}

std::optional<double> likely_gap_number(std::span<const double> values) {
  const Range range = sampled_range(values);
  for (const double end : {range.least, range.most}) {
    if (is_all_nines(end) && stands_apart(end, values)) return end;
  }
  return std::nullopt;
}

}  // namespace roughcut
