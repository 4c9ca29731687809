#include "read/spellings.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "read/numbers.hpp"
#include "text/unicode.hpp"
#include "text/yes_no.hpp"

namespace roughcut {
namespace {

constexpr std::size_t most_answer_levels = 16;
constexpr std::size_t most_columns_compared = 100;

/// Each pair has a bit. The plain ones mean yes and no beside any pair, and the others only if both of their
/// words occur.
constexpr auto answers = std::span(yes_no_words).first<5>();
constexpr unsigned plain_pairs = 0b11010;
constexpr unsigned digit_pair = 0b00100;

bool has_inner_capital(std::string_view text) {
  return std::adjacent_find(text.begin(), text.end(), [](char a, char b) {
           return a >= 'a' && a <= 'z' && b >= 'A' && b <= 'Z';
         }) != text.end();
}

/// Whether the values of one sample lie plainly above or below those of the other, by Mann and Whitney's
/// test.
template <class Value>
bool lie_apart(const std::array<std::vector<Value>, 2>& samples) {
  double lead = 0;
  for (const Value& a : samples[0]) {
    for (const Value& b : samples[1]) lead += a < b ? 0.5 : b < a ? -0.5 : 0;
  }
  const auto pairs = static_cast<double>(samples[0].size() * samples[1].size());
  const auto size = static_cast<double>(samples[0].size() + samples[1].size());
  return std::abs(lead) > 4 * std::sqrt(pairs * (size + 1) / 12);
}

}  // namespace

SpellingKey::SpellingKey(std::span<const std::string_view> levels) {
  if (levels.size() > most_answer_levels) return;
  std::array<unsigned, 2> seen{};
  for (const std::string_view level : levels) {
    const std::string word = folded(level);
    for (std::size_t pair = 0; pair < answers.size(); ++pair) {
      if (const auto answer = answer_in(word, answers.subspan(pair, 1))) seen[*answer ? 0 : 1] |= 1U << pair;
    }
  }
  pairs_ = seen[0] & seen[1];
  pairs_ = (pairs_ & ~digit_pair) != 0 ? pairs_ | plain_pairs : 0;
}

std::string SpellingKey::operator()(std::string_view text) const {
  std::string key = folded(text);
  for (std::size_t pair = 0; pairs_ != 0 && pair < answers.size(); ++pair) {
    const auto answer = answer_in(key, answers.subspan(pair, 1));
    if (answer && (pairs_ >> pair & 1) != 0) return *answer ? "yes" : "no";
  }
  return key;
}

bool SpellingKey::is_answer(std::string_view text) const {
  if (pairs_ == 0) return false;
  const std::string key = (*this)(text);
  return key == "yes" || key == "no";
}

bool differ_on_purpose(std::string_view a, std::string_view b, const TextRows* rows, std::size_t column) {
  if (has_inner_capital(a) || has_inner_capital(b)) return true;
  if (rows == nullptr || rows->empty()) return false;
  std::array<std::vector<std::size_t>, 2> places;
  for (std::size_t row = 0; row < rows->size(); ++row) {
    const std::string& cell = (*rows)[row][column];
    if (cell == a || cell == b) places[cell == a ? 0 : 1].push_back(row);
  }
  // A spelling that changes part-way, as in joined files, goes with dates and ids although it means nothing.
  if (lie_apart(places)) return false;
  for (std::size_t other = 0; other < most_columns_compared; ++other) {
    // Numbers compare by value, and texts by their letters.
    std::array<std::vector<std::pair<double, std::string_view>>, 2> cells;
    for (const std::size_t side : {0, 1}) {
      for (const std::size_t row : places[side]) {
        if (other == column || other >= (*rows)[row].size()) continue;
        const std::string& cell = (*rows)[row][other];
        cells[side].emplace_back(number_value(cell, '.').value_or(number_value(cell, ',').value_or(0)), cell);
      }
    }
    if (lie_apart(cells)) return true;
  }
  return false;
}

}  // namespace roughcut
