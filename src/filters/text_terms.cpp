#include "filters/text_terms.hpp"

#include <algorithm>
#include <numeric>

#include "parallel/threads.hpp"
#include "text/dictionary.hpp"
#include "text/terms.hpp"

namespace roughcut {
namespace {

constexpr std::size_t bytes_worth_threads = 1 << 16;

/// Collective. The terms of each of this rank's rows, as `terms_of` lists them.
std::vector<std::string> split_own_texts(const Comm& comm, std::size_t rows, const Column& column) {
  // Only the owner has cells.
  std::vector<std::vector<char>> letters(comm.size());
  std::vector<std::size_t> sizes;
  for (std::size_t row = 0; row < column.values.size(); ++row) {
    const double cell = column.values[row];
    const std::string_view text =
        is_missing(cell) ? std::string_view() : column.levels[static_cast<std::size_t>(cell)];
    std::vector<char>& parcel = letters[Layout::rank_of_run(row, rows, comm.size())];
    parcel.insert(parcel.end(), text.begin(), text.end());
    sizes.push_back(text.size());
  }
  const std::vector<char> own = joined(comm.exchange(std::move(letters)));
  sizes = redistribute(comm, Layout::in_runs(sizes.size(), comm.size()), sizes);
  std::vector<std::size_t> starts(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), std::size_t{0});
  std::vector<std::string> terms(sizes.size());
  in_parallel(terms.size(), own.size() > bytes_worth_threads, [&](std::size_t row) {
    terms[row] = terms_of({own.data() + starts[row], sizes[row]});
  });
  return terms;
}

}  // namespace

Terms find_terms(const Comm& comm, std::size_t rows, const Column& column, std::size_t least_rows) {
  Dictionary met;
  std::vector<std::vector<CodedCell>> cells;
  Row row = 0;
  for (const std::string& text : split_own_texts(comm, rows, column)) {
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
  std::vector<std::string> words = joined(comm.all_gather(own));
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  std::vector<std::vector<CodedCell>> cells_of(words.size());
  std::vector<std::uint32_t> rows_with(words.size());
  for (std::size_t code = 0; code < own.size(); ++code) {
    const std::size_t place = std::lower_bound(words.begin(), words.end(), own[code]) - words.begin();
    rows_with[place] = cells[code].size();
    cells_of[place] = std::move(cells[code]);
  }
  comm.sum(rows_with);

  Terms terms;
  for (std::size_t place = 0; place < words.size(); ++place) {
    if (rows_with[place] < least_rows) {
      ++terms.too_rare;
    } else if (rows_with[place] < rows) {
      terms.words.push_back(std::move(words[place]));
      terms.presence.emplace_back(std::move(cells_of[place]), 2, RowRun(rows, comm.rank(), comm.size()).size);
    }
  }
  return terms;
}

}  // namespace roughcut
