#include "read/levels.hpp"

#include <algorithm>
#include <numeric>

#include "read/na_category.hpp"
#include "read/spellings.hpp"
#include "text/unicode.hpp"

namespace roughcut {
namespace {

/// With more levels than this a column holds names, codes or free text, where near twins come by chance.
constexpr std::size_t most_levels_questioned = 100;

/// For each word, the word that stands for it, or `no_word` for a gap.
using Leaders = std::vector<std::uint32_t>;
constexpr std::uint32_t no_word = ~0U;

void code_levels(RawColumn& raw, const Leaders& leaders, bool compose, Column& column) {
  column.type = ColumnType::categorical;
  column.quantity = Quantity::number;
  column.levels.clear();
  column.levels.reserve(leaders.size());
  column.values = std::move(raw.cells);
  // By `word_number`, so that gaps need no branch.
  constexpr double unmet = -1;
  std::vector<double> level_of(1 + leaders.size(), unmet);
  level_of[0] = missing_cell;
  const auto meet = [&](std::uint32_t leader) {
    if (leader == no_word) return missing_cell;
    if (level_of[1 + leader] == unmet) {
      level_of[1 + leader] = static_cast<double>(column.levels.size());
      const std::string_view text = raw.dictionary.text(leader);
      column.levels.push_back(compose ? composed(text) : std::string(text));
    }
    return level_of[1 + leader];
  };
  for (double& cell : column.values) {
    double& level = level_of[word_number(cell)];
    if (level == unmet) level = meet(leaders[word_code(cell)]);
    cell = level;
  }
}

/// Joins the words that have one key under the commonest of them.
template <class Key>
void join_twins(const Dictionary& words, std::vector<std::size_t>& counts, Leaders& leaders,
                const Key& key_of) {
  Dictionary keys;
  std::vector<std::uint32_t> key(leaders.size());
  std::vector<std::uint32_t> commonest;
  for (std::uint32_t code = 0; code < leaders.size(); ++code) {
    if (leaders[code] != code) continue;
    key[code] = keys.add(key_of(words.text(code)), 0);
    if (key[code] == commonest.size()) commonest.push_back(code);
    if (counts[code] > counts[commonest[key[code]]]) commonest[key[code]] = code;
  }
  for (std::uint32_t code = 0; code < leaders.size(); ++code) {
    if (leaders[code] == no_word) continue;
    const std::uint32_t leader = commonest[key[leaders[code]]];
    if (leaders[code] == code && leader != code) counts[leader] += counts[code];
    leaders[code] = leader;
  }
}

/// Asks about the first two spellings of one category, unless the column shows that they differ on purpose.
void question_twins(const Dictionary& words, const std::vector<std::size_t>& counts, const Leaders& leaders,
                    const SpellingKey& key, const TypingRules& rules, Remarks& remarks) {
  Leaders merged = leaders;
  std::vector<std::size_t> merged_counts = counts;
  join_twins(words, merged_counts, merged, key);
  std::optional<std::uint32_t> slip;
  for (std::uint32_t code = 0; code < leaders.size(); ++code) {
    if (leaders[code] != code || merged[code] == code) continue;
    const std::string_view text = words.text(code);
    const std::string_view twin = words.text(merged[code]);
    const bool may_be_meant = 10 * counts[code] >= counts[merged[code]] && !key.is_answer(text);
    // Short codes such as Aa and aa have no other way to differ.
    if (may_be_meant && text.size() <= 2) continue;
    if (may_be_meant && differ_on_purpose(text, twin, rules.file.first_rows.get(), rules.place)) {
      remarks.notes.push_back(
          fmt::format("'{}' and '{}' in '{}' are read as two categories; --spellings merge makes them one",
                      excerpt(twin), excerpt(text), rules.name));
      return;
    }
    if (!slip) slip = code;
  }
  if (!slip) return;
  remarks.questions.push_back({words.words[*slip].line,
                               fmt::format("'{}' may be another spelling of '{}'", excerpt(words.text(*slip)),
                                           excerpt(words.text(merged[*slip]))),
                               "--spellings keep", "reads two categories, and --spellings merge one"});
}

/// Turns cells stored as numbers into words, in their shortest spelling.
void spell_out_numbers(RawColumn& raw) {
  for (double& cell : raw.cells) {
    if (!is_missing(cell)) cell = word_cell(raw.dictionary.add(fmt::format("{}", cell), 0));
  }
}

}  // namespace

void make_categories(RawColumn& raw, CellCounts cells, const TypingRules& rules, Column& column,
                     Remarks& remarks) {
  if (cells.numbers > 0) {
    spell_out_numbers(raw);
    cells = raw.count_cells();
  }
  const Dictionary& words = raw.dictionary;
  const bool declared =
      rules.layout().declared == Declared::categories || rules.layout().declared == Declared::text;
  std::vector<std::size_t>& counts = cells.words;
  Leaders leaders(words.size(), no_word);
  // Only as many as are needed to tell that the column has too many to question.
  std::vector<std::string_view> levels;
  std::optional<std::uint64_t> na_line;
  for (std::uint32_t code = 0; code < words.size(); ++code) {
    if (counts[code] == 0) continue;
    if (!rules.settings.marks_gap(words.text(code), declared)) {
      leaders[code] = code;
      if (levels.size() <= most_levels_questioned) levels.push_back(words.text(code));
    } else if (words.text(code) == "NA") {
      na_line = words.words[code].line;
    }
  }
  if (std::any_of(words.letters.begin(), words.letters.end(), [](unsigned char c) { return c >= 0x80; }))
    join_twins(words, counts, leaders, composed);
  if (rules.settings.spellings == Spellings::merge) {
    join_twins(words, counts, leaders, SpellingKey(levels));
  } else if (!rules.settings.spellings && !declared && !rules.forced && !rules.lenient &&
             levels.size() <= most_levels_questioned) {
    question_twins(words, counts, leaders, SpellingKey(levels), rules, remarks);
  }
  if (na_line) remark_on_na(*na_line, levels, rules, remarks);
  code_levels(raw, leaders, true, column);
}

void make_verbatim(RawColumn& raw, Column& column) {
  spell_out_numbers(raw);
  Leaders leaders(raw.dictionary.size());
  std::iota(leaders.begin(), leaders.end(), 0U);
  code_levels(raw, leaders, false, column);
}

}  // namespace roughcut
