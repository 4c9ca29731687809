#include "read/totals.hpp"

#include <algorithm>
#include <array>

#include "read/numbers.hpp"
#include "text/unicode.hpp"

namespace roughcut {
namespace {

bool is_totals_label(std::string_view text) {
  constexpr std::array<std::string_view, 19> labels{
      "total", "totals", "grand total",    "subtotal", "sum",    "average", "mean",
      "summe", "gesamt", "gesamtergebnis", "totale",   "totaal", "somme",   "suma",
      "итого", "合计",   "合計",           "总计",     "합계"};
  if (text.ends_with(':')) text.remove_suffix(1);
  return std::find(labels.begin(), labels.end(), folded(text)) != labels.end();
}

}  // namespace

TotalsSigns totals_signs(const RawColumn& column, std::size_t first, std::size_t last, char decimal) {
  const std::vector<double>& cells = column.cells;
  const auto value_at = [&](std::size_t row) {
    if (!is_word(cells[row])) return cells[row];
    return number_value(column.dictionary.text(word_code(cells[row])), decimal).value_or(missing_cell);
  };
  const double total = value_at(last);
  if (is_missing(total)) {
    const auto is_same = [&](double cell) {
      return is_word(cell) && word_code(cell) == word_code(cells[last]);
    };
    return {.labels = is_word(cells[last]) &&
                      is_totals_label(column.dictionary.text(word_code(cells[last]))) &&
                      std::none_of(cells.begin() + first, cells.begin() + last, is_same)};
  }
  double sum = 0;
  std::size_t terms = 0;
  std::size_t larger = 0;
  // In ordinary data a few rows settle it.
  for (std::size_t row = first; row < last && larger < 16; ++row) {
    const double value = value_at(row);
    if (is_missing(value) || value == 0) continue;
    sum += value;
    ++terms;
    larger += std::abs(value) >= std::abs(total) ? 1 : 0;
  }
  // The cells may be rounded for show.
  const bool is_sum =
      terms >= 2 && larger < 16 && total != 0 && std::abs(sum - total) <= 1e-3 * std::abs(total);
  return {.numbers = total != 0,
          .sums = !is_sum                     ? 0
                  : terms >= 8 && larger == 0 ? 4
                  : terms >= 3 && larger == 0 ? 2
                                              : 1};
}

LastRow judge_last_row(const TotalsSigns& signs) {
  if (signs.labels > 0 && signs.numbers > 0) return signs.sums > 0 ? LastRow::totals : LastRow::unclear;
  return signs.sums >= 4 && signs.sums >= 2 * signs.numbers ? LastRow::unclear : LastRow::data;
}

}  // namespace roughcut
