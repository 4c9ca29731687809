#include "filters/text_terms.hpp"

#include <algorithm>

#include "read/dictionary.hpp"
#include "read/in_parallel.hpp"
#include "text/terms.hpp"

namespace roughcut {
namespace {

constexpr std::size_t bytes_worth_threads = 1 << 16;

/// Collective. The terms of each of this rank's rows, as `terms_of` lists them.
std::vector<std::string> split_own_texts(const RankPeers& peers, const Column& column, int owner) {
  const World& world = peers.world;
  std::vector<std::vector<char>> letters(world.size());
  std::vector<std::vector<std::size_t>> starts(world.size(), {0});
  for (int rank = 0; world.rank() == owner && rank < world.size(); ++rank) {
    for (std::size_t row = peers.first_row_of(rank); row < peers.first_row_of(rank + 1); ++row) {
      if (const double cell = column.values[row]; !is_missing(cell)) {
        const std::string& text = column.levels[static_cast<std::size_t>(cell)];
        letters[rank].insert(letters[rank].end(), text.begin(), text.end());
      }
      starts[rank].push_back(letters[rank].size());
    }
  }
  letters = world.exchange(letters);
  starts = world.exchange(starts);
  const char* const own = letters[owner].data();
  std::vector<std::string> terms(peers.own_rows);
  in_parallel(terms.size(), letters[owner].size() > bytes_worth_threads, [&](std::size_t row) {
    terms[row] = terms_of({own + starts[owner][row], own + starts[owner][row + 1]});
  });
  return terms;
}

}  // namespace

Terms find_terms(const RankPeers& peers, const Column& column, int owner, std::size_t least_rows) {
  Dictionary met;
  std::vector<std::vector<CodedCell>> cells;
  Row row = 0;
  for (const std::string& text : split_own_texts(peers, column, owner)) {
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = text.find(' ', start);
      const std::uint32_t code = met.add(std::string_view(text).substr(start, end - start), 0);
      if (code == cells.size()) cells.emplace_back();
      if (cells[code].empty() || cells[code].back().row != row) cells[code].push_back({row, 1});
    }
    ++row;
  }

  std::vector<std::string> own;
  own.reserve(met.size());
  for (std::size_t code = 0; code < met.size(); ++code) own.emplace_back(met.text(code));
  std::vector<std::string> words = joined(peers.world.all_gather(own));
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  std::vector<std::vector<CodedCell>> cells_of(words.size());
  std::vector<std::uint32_t> rows_with(words.size());
  for (std::size_t code = 0; code < own.size(); ++code) {
    const std::size_t place = std::lower_bound(words.begin(), words.end(), own[code]) - words.begin();
    rows_with[place] = cells[code].size();
    cells_of[place] = std::move(cells[code]);
  }
  peers.sum(rows_with);

  Terms terms;
  for (std::size_t place = 0; place < words.size(); ++place) {
    if (rows_with[place] < least_rows) {
      ++terms.too_rare;
    } else if (rows_with[place] < peers.whole_rows) {
      terms.words.push_back(std::move(words[place]));
      terms.presence.emplace_back(std::move(cells_of[place]), 2, peers.own_rows);
    }
  }
  return terms;
}

}  // namespace roughcut
