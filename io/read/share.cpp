#include "read/share.hpp"

#include <algorithm>

namespace roughcut {
namespace {

/// A parcel starts with this. The arrays follow in this order, in which each is aligned.
struct Header {
  std::uint64_t rows, lines, last_row_line, codes, fault_line;
  std::uint64_t cells = 0, shapes = 0, listed = 0, words = 0, letters = 0, fault_letters = 0;
};

/// The array at `next`, which then points past it.
template <class T, class Byte>
std::span<T> take(Byte*& next, std::size_t count) {
  T* const first = reinterpret_cast<T*>(next);
  next += count * sizeof(T);
  return {first, count};
}

}  // namespace

void pack_share(const Block& block, std::size_t columns, std::size_t owner, std::size_t owners,
                std::vector<char>& parcel) {
  // Look-ups, since a division for each word would cost more than all else.
  constexpr std::uint32_t foreign = ~0U;
  const bool needs_places = block.dictionary.size() > 0 || !block.listed.empty();
  std::vector<std::uint32_t> places(needs_places ? columns : 0, foreign);
  for (std::size_t column = owner, place = 0; column < places.size(); column += owners)
    places[column] = place++;
  if (block.lists_cells) columns = 0;

  const std::vector<Dictionary::Word>& all_words = block.dictionary.words;
  const std::string_view fault = block.fault ? block.fault->what() : "";
  Header header{block.rows, block.lines, block.last_row_line, all_words.size(),
                block.fault ? block.fault->line() : 0};
  const std::size_t own_columns = (columns + owners - 1 - owner) / owners;
  header.cells = block.rows * own_columns;
  header.shapes = block.shapes.empty() ? 0 : own_columns;
  for (const ListedCell& cell : block.listed) header.listed += places[cell.column] != foreign ? 1 : 0;
  for (const Dictionary::Word& word : all_words) {
    const std::size_t is_own = places[word.column] != foreign ? 1 : 0;
    header.words += is_own;
    header.letters += is_own * word.size;
  }
  header.fault_letters = fault.size();
  parcel.resize(sizeof header + header.cells * sizeof(double) + header.shapes * sizeof(shapes::Set) +
                header.listed * sizeof(ListedCell) + header.words * sizeof(Share::Word) + header.letters +
                fault.size());

  char* next = parcel.data();
  take<Header>(next, 1).front() = header;
  double* cells = take<double>(next, header.cells).data();
  for (std::size_t column = owner; column < columns; column += owners) {
    for (std::size_t row = 0; row < header.rows; ++row) *cells++ = block.cells[row * columns + column];
  }
  const std::span<shapes::Set> sets = take<shapes::Set>(next, header.shapes);
  for (std::size_t place = 0; place < sets.size(); ++place)
    sets[place] = block.shapes[owner + place * owners];
  ListedCell* listed = take<ListedCell>(next, header.listed).data();
  for (const ListedCell& cell : block.listed) {
    if (places[cell.column] != foreign) *listed++ = {cell.row, places[cell.column], cell.value};
  }
  Share::Word* words = take<Share::Word>(next, header.words).data();
  std::uint32_t offset = 0;
  for (std::uint32_t code = 0; code < all_words.size(); ++code) {
    const Dictionary::Word& word = all_words[code];
    if (places[word.column] == foreign) continue;
    *words++ = {word.head, word.line, offset, word.size, places[word.column], code};
    offset += block.dictionary.text(code).copy(next + offset, word.size);
  }
  fault.copy(next + offset, fault.size());
}

Share unpack_share(const std::vector<char>& parcel) {
  const char* next = parcel.data();
  const Header& header = take<const Header>(next, 1).front();
  Share share{header.rows, header.lines, header.last_row_line, header.codes};
  share.cells = take<const double>(next, header.cells);
  share.shapes = take<const shapes::Set>(next, header.shapes);
  share.listed = take<const ListedCell>(next, header.listed);
  share.words = take<const Share::Word>(next, header.words);
  share.letters = {next, header.letters};
  if (header.fault_letters > 0) {
    share.fault =
        LineFault(header.fault_line, "{}", std::string_view(next + header.letters, header.fault_letters));
  }
  return share;
}

}  // namespace roughcut
