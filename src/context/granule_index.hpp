#pragma once

#include "context/context.hpp"
#include "context/popcount.hpp"

namespace roughcut::formal {

/// Objects packed 64 to a word, with a bitset of the holders of each literal, to find granules in.
///
/// They are sorted by a few leading attributes, so most words have no holder of those, and a second level of
/// bitsets, over words, passes such words by. An object of weight w stands once for each binary digit of w,
/// in a word whose members all count that power of 2; so popcounts give true sizes.
class GranuleIndex {
 public:
  /// Collective on the ranks of a node, which share the bitsets. Sorts by the first `longest_key(objects)` of
  /// `attributes`. Any choice gives the same answers.
  GranuleIndex(const Comm& node, const DistinctObjects& objects, std::span<const int> attributes);

  static std::size_t longest_key(const DistinctObjects& objects);
  const std::vector<int>& key() const { return key_; }
  /// These objects, by key and then by class.
  std::vector<std::uint32_t> in_order(std::span<const std::uint32_t> objects) const;

  /// One thread's queries. What one returns lasts until the next.
  class Finder {
   public:
    explicit Finder(const GranuleIndex& index);

    /// The objects not of `own_class` that have all the literals that are in both `row` and `mask`.
    std::span<const Piece> granule(Bits row, Bits mask, std::int32_t own_class);
    /// Those that lack exactly one.
    std::span<const Piece> near_misses(Bits row, Bits mask, std::int32_t own_class);
    /// By literal, how many of `pieces` have it. Only those of `wanted` literals mean anything.
    const std::uint64_t* holder_counts(std::span<const Piece> pieces, Bits wanted);

   private:
    template <bool OneMiss>
    std::span<const Piece> find(Bits row, Bits mask, std::int32_t own_class);
    template <bool OneMiss>
    std::size_t find_words(std::span<const std::uint32_t> selective);

    const GranuleIndex& index_;
    std::vector<std::uint32_t> literals_;
    /// Over words, and then within each piece: what has lacked no literal, and what at most one.
    std::vector<std::uint64_t> words_lacking_none_;
    std::vector<std::uint64_t> words_lacking_one_;
    std::vector<std::uint64_t> lacking_none_;
    std::vector<Piece> pieces_;
    std::vector<std::uint64_t> counts_;
  };

 private:
  struct ClassMembers {
    std::int32_t of_class;
    std::uint64_t members;
  };

  void sort(const DistinctObjects& objects);
  void add_word(const DistinctObjects& objects, std::span<const std::uint32_t> members, int weight_shift);
  void summarise_words(const Comm& node);
  std::uint64_t members_of_class(std::size_t word, std::int32_t of_class) const;

  std::vector<int> key_;
  std::vector<std::uint32_t> order_;
  /// One past the real literals. Every object holds it, so it pads a list of literals.
  std::size_t padding_literal_;
  std::size_t stride_;
  std::vector<Piece> words_;
  /// The holders twice: at `word * stride_ + literal` for counting, which takes all literals of a word, and
  /// at `literal * words + word` for finding, which takes a few literals of neighbouring words.
  Shared<std::uint64_t> holders_;
  Shared<std::uint64_t> holders_by_literal_;
  /// For each literal, the words with a holder.
  BitMatrix holding_words_;
  /// The literals that rule out enough words to be worth a look at `holding_words_`.
  std::vector<std::uint64_t> selective_;
  std::vector<ClassMembers> class_members_;
  std::vector<std::size_t> class_starts_{0};
};

}  // namespace roughcut::formal
