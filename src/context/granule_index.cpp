#include "context/granule_index.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>

namespace roughcut::formal {
namespace {

/// A sort key has the attributes, then the class's low bits, then the object's number.
constexpr int class_bits = 6;
/// Literals applied between two sweeps for emptied pieces.
constexpr std::size_t literals_at_once = 4;

}  // namespace

GranuleIndex::GranuleIndex(const Comm& node, const DistinctObjects& objects, std::span<const int> attributes)
    : key_(attributes.begin(), attributes.begin() + std::min(attributes.size(), longest_key(objects))),
      padding_literal_(objects.literals.columns()),
      // A cache line more than a multiple of 64 words, which would crowd a few of the cache's sets.
      stride_(padding_literal_ + 8) {
  sort(objects);
  std::vector<std::vector<std::uint32_t>> by_digit(32);
  for (const std::uint32_t object : order_) {
    for_each_bit(
        1, [&](std::size_t) { return objects.weights[object]; },
        [&](std::size_t digit) { by_digit[digit].push_back(object); });
  }
  std::vector<std::span<const std::uint32_t>> members_of_word;
  for (int digit = 0; digit < 32; ++digit) {
    const std::span<const std::uint32_t> members = by_digit[digit];
    for (std::size_t first = 0; first < members.size(); first += 64) {
      members_of_word.push_back(members.subspan(first, std::min<std::size_t>(64, members.size() - first)));
      add_word(objects, members_of_word.back(), digit);
    }
  }
  const auto fill = [&](std::span<std::uint64_t> holders, std::size_t first, std::size_t end) {
    for (std::size_t word = first; word < end; ++word) {
      const std::span<const std::uint32_t> members = members_of_word[word];
      for (std::size_t i = 0; i < objects.literals.words_per_row(); ++i) {
        std::uint64_t* square = &holders[word * stride_ + 64 * i];
        for (std::size_t j = 0; j < members.size(); ++j) square[j] = objects.literals.row(members[j])[i];
        transpose_square(square);
      }
    }
  };
  holders_ = fill_together<std::uint64_t>(node, words_.size() * stride_, words_.size(), fill);
  summarise_words(node);
}

std::size_t GranuleIndex::longest_key(const DistinctObjects& objects) {
  return 64 - class_bits - std::bit_width(objects.size());
}

std::vector<std::uint32_t> GranuleIndex::in_order(std::span<const std::uint32_t> objects) const {
  std::vector<std::uint8_t> is_given(order_.size());
  for (const std::uint32_t object : objects) is_given[object] = 1;
  std::vector<std::uint32_t> sorted(objects.size() + 1);
  std::size_t count = 0;
  for (const std::uint32_t object : order_) {
    sorted[count] = object;
    count += is_given[object];
  }
  sorted.pop_back();
  return sorted;
}

void GranuleIndex::sort(const DistinctObjects& objects) {
  const auto number_bits = std::bit_width(objects.size());
  std::vector<std::uint64_t> keys(words_for(objects.size()) * 64);
  // Transposed, a square of 64 objects' rows gives up the key's attributes as whole words.
  std::vector<std::uint64_t> square(64);
  for (std::size_t first = 0; first < objects.size(); first += 64) {
    for (std::size_t i = 0; i < objects.literals.words_per_row(); ++i) {
      if (std::none_of(key_.begin(), key_.end(), [i](std::size_t a) { return a / 64 == i; })) continue;
      for (std::size_t j = first; j < std::min(first + 64, objects.size()); ++j)
        square[j - first] = objects.literals.row(j)[i];
      transpose_square(square.data());
      for (std::size_t k = 0; k < key_.size(); ++k) {
        if (static_cast<std::size_t>(key_[k]) / 64 == i) keys[first + 63 - k] = square[key_[k] % 64];
      }
    }
    transpose_square(&keys[first]);
  }
  keys.resize(objects.size());
  for (std::size_t object = 0; object < keys.size(); ++object) {
    keys[object] |= static_cast<std::uint64_t>(objects.class_of(object) & ((1 << class_bits) - 1))
                        << number_bits |
                    object;
  }
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  order_.reserve(keys.size());
  for (const std::uint64_t key : keys) order_.push_back(key & ((std::uint64_t{1} << number_bits) - 1));
}

void GranuleIndex::add_word(const DistinctObjects& objects, std::span<const std::uint32_t> members,
                            int weight_shift) {
  const std::uint64_t all = ~std::uint64_t{0} >> (64 - members.size());
  words_.push_back(
      {all, static_cast<std::uint32_t>(words_.size()), static_cast<std::uint32_t>(weight_shift)});
  for (std::size_t j = 0; j < members.size() && !objects.classes.empty(); ++j) {
    const std::int32_t of_class = objects.classes[members[j]];
    std::size_t place = class_starts_.back();
    while (place < class_members_.size() && class_members_[place].of_class != of_class) ++place;
    if (place == class_members_.size()) class_members_.push_back({of_class, 0});
    class_members_[place].members |= std::uint64_t{1} << j;
  }
  class_starts_.push_back(class_members_.size());
}

void GranuleIndex::summarise_words(const Comm& node) {
  const std::size_t words = words_.size();
  const auto fill = [&](std::span<std::uint64_t> by_literal, std::size_t first, std::size_t end) {
    for (std::size_t top = 0; top < words; top += 64) {
      for (std::size_t literal = first; literal < end; ++literal) {
        for (std::size_t word = top; word < std::min(top + 64, words); ++word)
          by_literal[literal * words + word] =
              literal == padding_literal_ ? ~std::uint64_t{0} : holders_[word * stride_ + literal];
      }
    }
  };
  holders_by_literal_ =
      fill_together<std::uint64_t>(node, (padding_literal_ + 1) * words, padding_literal_ + 1, fill);
  holding_words_ =
      BitMatrix(node, padding_literal_, words, [&](std::size_t literal, std::span<std::uint64_t> row) {
        for (std::size_t word = 0; word < words; ++word)
          row[word / 64] |= std::uint64_t{holders_by_literal_[literal * words + word] != 0} << word % 64;
      });
  selective_.resize(words_for(padding_literal_));
  for (std::size_t literal = 0; literal < padding_literal_; ++literal) {
    std::size_t count = 0;
    for (const std::uint64_t holding : holding_words_.row(literal)) count += std::popcount(holding);
    if (16 * count < 15 * words) set_bit(selective_, literal);
  }
}

std::uint64_t GranuleIndex::members_of_class(std::size_t word, std::int32_t of_class) const {
  for (std::size_t place = class_starts_[word]; place < class_starts_[word + 1]; ++place) {
    if (class_members_[place].of_class == of_class) return class_members_[place].members;
  }
  return 0;
}

GranuleIndex::Finder::Finder(const GranuleIndex& index)
    : index_(index),
      literals_(index.padding_literal_ + literals_at_once),
      words_lacking_none_(words_for(index.words_.size())),
      words_lacking_one_(words_lacking_none_.size()),
      lacking_none_(index.words_.size()),
      pieces_(index.words_.size()),
      counts_(index.padding_literal_) {}

/// Starts a piece for each word that `selective` literals do not rule out, and returns how many.
template <bool OneMiss>
std::size_t GranuleIndex::Finder::find_words(std::span<const std::uint32_t> selective) {
  const std::size_t size = words_lacking_none_.size();
  std::uint64_t* none = words_lacking_none_.data();
  std::uint64_t* left = OneMiss ? words_lacking_one_.data() : none;
  std::fill_n(none, size, ~std::uint64_t{0});
  if constexpr (OneMiss) std::fill_n(left, size, ~std::uint64_t{0});
  for (const std::uint32_t literal : selective) {
    const std::uint64_t* holding = index_.holding_words_.row(literal).data();
    for (std::size_t i = 0; i < size; ++i) {
      if constexpr (OneMiss) left[i] = (left[i] & holding[i]) | none[i];
      none[i] &= holding[i];
    }
  }
  if (const std::size_t last_bits = index_.words_.size() % 64; last_bits != 0) {
    left[size - 1] &= (std::uint64_t{1} << last_bits) - 1;
  }
  std::size_t count = 0;
  for_each_bit(
      size, [&](std::size_t i) { return left[i]; },
      [&](std::size_t word) {
        if constexpr (OneMiss) lacking_none_[count] = index_.words_[word].members;
        pieces_[count++] = index_.words_[word];
      });
  return count;
}

template <bool OneMiss>
std::span<const Piece> GranuleIndex::Finder::find(Bits row, Bits mask, std::int32_t own_class) {
  // Selective literals go last: the words that are left mostly hold them throughout.
  std::uint32_t* end = literals_.data();
  const auto list = [&](std::uint64_t flip) {
    for_each_bit(
        row.size(), [&](std::size_t i) { return row[i] & mask[i] & (index_.selective_[i] ^ flip); },
        [&](std::size_t literal) { *end++ = literal; });
  };
  list(~std::uint64_t{0});
  const std::uint32_t* first_selective = end;
  list(0);
  std::size_t count = find_words<OneMiss>({first_selective, end});
  std::fill_n(end, literals_at_once, index_.padding_literal_);

  Piece* pieces = pieces_.data();
  std::uint64_t* lacking_none = lacking_none_.data();
  for (const std::uint32_t* next = literals_.data(); next < end && count > 0; next += literals_at_once) {
    std::array<const std::uint64_t*, literals_at_once> columns;
    for (std::size_t i = 0; i < literals_at_once; ++i)
      columns[i] = &index_.holders_by_literal_[next[i] * index_.words_.size()];
    // No branch depends on the bits: an emptied piece is written, and then written over.
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      Piece piece = pieces[i];
      std::uint64_t none = OneMiss ? lacking_none[i] : 0;
      for (const std::uint64_t* holders : columns) {
        piece.members = (piece.members & holders[piece.word]) | none;
        none &= holders[piece.word];
      }
      if constexpr (OneMiss) lacking_none[kept] = none;
      pieces[kept] = piece;
      kept += piece.members != 0;
    }
    count = kept;
  }
  if (!OneMiss && own_class == DistinctObjects::no_class) return {pieces, count};

  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    Piece piece = pieces[i];
    if constexpr (OneMiss) piece.members &= ~lacking_none[i];
    piece.members &= ~index_.members_of_class(piece.word, own_class);
    pieces[kept] = piece;
    kept += piece.members != 0;
  }
  return {pieces, kept};
}

std::span<const Piece> GranuleIndex::Finder::granule(Bits row, Bits mask, std::int32_t own_class) {
  return find<false>(row, mask, own_class);
}

std::span<const Piece> GranuleIndex::Finder::near_misses(Bits row, Bits mask, std::int32_t own_class) {
  return find<true>(row, mask, own_class);
}

const std::uint64_t* GranuleIndex::Finder::holder_counts(std::span<const Piece> pieces, Bits wanted) {
  count_holders(pieces, index_.holders_.data(), index_.stride_, wanted, counts_.data());
  return counts_.data();
}

}  // namespace roughcut::formal
