#include "read/levels.hpp"

#include <algorithm>
#include <numeric>

#include "read/unicode.hpp"

namespace roughcut {
namespace {

/// With more levels than this a column holds names, codes or free text, where near twins come by chance.
constexpr std::size_t most_levels_questioned = 100;

/// For each word, the word that stands for it, or `no_word` for a gap.
using Leaders = std::vector<std::uint32_t>;
constexpr std::uint32_t no_word = ~0U;

void code_levels(RawColumn& raw, const Leaders& leaders, bool compose, Column& column) {
  column.type = ColumnType::categorical;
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

/// Joins the words that have one key under the commonest of them. Returns a pair that it joined, if any.
template <class Key, class MayJoin>
std::optional<std::pair<std::uint32_t, std::uint32_t>> join_twins(const Dictionary& words,
                                                                  std::vector<std::size_t>& counts,
                                                                  Leaders& leaders, const Key& key_of,
                                                                  const MayJoin& may_join) {
  Dictionary keys;
  std::vector<std::uint32_t> key(leaders.size());
  std::vector<std::uint32_t> commonest;
  for (std::uint32_t code = 0; code < leaders.size(); ++code) {
    if (leaders[code] != code) continue;
    key[code] = keys.add(key_of(words.text(code)), 0);
    if (key[code] == commonest.size()) commonest.push_back(code);
    if (counts[code] > counts[commonest[key[code]]]) commonest[key[code]] = code;
  }
  std::optional<std::pair<std::uint32_t, std::uint32_t>> joined;
  const std::vector<std::size_t> own_counts = counts;
  for (std::uint32_t code = 0; code < leaders.size(); ++code) {
    if (leaders[code] == no_word) continue;
    const std::uint32_t own = leaders[code];
    const std::uint32_t leader = commonest[key[own]];
    if (leader == own || !may_join(words.text(own), own_counts[own], own_counts[leader])) continue;
    leaders[code] = leader;
    if (own == code) counts[leader] += own_counts[code];
    if (!joined) joined.emplace(own, leader);
  }
  return joined;
}

bool looks_like_country_codes(const Column& column) {
  return column.levels.size() > 1 &&
         std::all_of(column.levels.begin(), column.levels.end(), [](const std::string& level) {
           return level.size() <= 5 &&
                  std::all_of(level.begin(), level.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
         });
}

/// Turns cells stored as numbers into words, in their shortest spelling.
void spell_out_numbers(RawColumn& raw) {
  for (double& cell : raw.cells) {
    if (!is_missing(cell)) cell = word_cell(raw.dictionary.add(fmt::format("{}", cell), 0));
  }
}

}  // namespace

void make_categories(RawColumn& raw, CellCounts cells, const TypingRules& rules, Column& column,
                     std::vector<std::string>& notes) {
  if (cells.numbers > 0) {
    spell_out_numbers(raw);
    cells = raw.count_cells();
  }
  const Dictionary& words = raw.dictionary;
  const bool declared = rules.layout.declared == Declared::categories;
  std::vector<std::size_t>& counts = cells.words;
  Leaders leaders(words.size(), no_word);
  std::size_t levels = 0;
  bool lost_na = false;
  for (std::uint32_t code = 0; code < words.size(); ++code) {
    const bool is_gap = counts[code] == 0 || rules.settings.marks_gap(words.text(code), declared);
    if (!is_gap) leaders[code] = code;
    levels += is_gap ? 0 : 1;
    lost_na = lost_na || (is_gap && words.text(code) == "NA");
  }
  const auto always = [](std::string_view, std::size_t, std::size_t) { return true; };
  if (std::any_of(words.letters.begin(), words.letters.end(), [](unsigned char c) { return c >= 0x80; })) {
    join_twins(words, counts, leaders, composed, always);
  }
  if (rules.settings.spellings == Spellings::merge) {
    join_twins(words, counts, leaders, folded, always);
  } else if (!rules.settings.spellings && !declared && !rules.forced && !rules.lenient &&
             levels <= most_levels_questioned) {
    // Short codes that are both in common use, like Aa and aa, differ on purpose.
    const auto is_slip = [](std::string_view text, std::size_t count, std::size_t leader_count) {
      return text.size() > 2 || 10 * count < leader_count;
    };
    if (const auto twins = join_twins(words, counts, leaders, folded, is_slip)) {
      throw LineFault(
          words.words[twins->first].line,
          "'{}' may be another spelling of '{}'; say so with --spellings merge, or --spellings keep",
          excerpt(words.text(twins->first)), excerpt(words.text(twins->second)));
    }
  }
  code_levels(raw, leaders, true, column);
  if (lost_na && rules.settings.usual_gap_marks && looks_like_country_codes(column)) {
    notes.push_back(
        fmt::format("NA in '{}' is read as a gap; if it is a category, give --na ''", column.name));
  }
}

void make_verbatim(RawColumn& raw, Column& column) {
  spell_out_numbers(raw);
  Leaders leaders(raw.dictionary.size());
  std::iota(leaders.begin(), leaders.end(), 0U);
  code_levels(raw, leaders, false, column);
}

}  // namespace roughcut
