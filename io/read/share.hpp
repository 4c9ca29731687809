#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "read/block.hpp"

namespace roughcut {

/// What the owner of some columns needs of a block. It points into a parcel, the bytes that travel between
/// ranks. Columns are numbered among the owner's, and word cells keep the block's codes.
struct Share {
  struct Word {
    std::uint64_t head;
    std::uint64_t line;
    std::uint32_t offset;
    std::uint32_t size;
    std::uint32_t column;
    std::uint32_t code;
  };

  std::size_t rows = 0;
  std::uint64_t lines = 0;
  std::uint64_t last_row_line = 0;
  /// The number of the block's words, in all columns.
  std::size_t codes = 0;
  /// Column after column.
  std::span<const double> cells = {};
  std::span<const shapes::Set> shapes = {};
  std::span<const ListedCell> listed = {};
  /// By rising code.
  std::span<const Word> words = {};
  std::string_view letters = {};
  std::optional<LineFault> fault = {};

  std::string_view text(const Word& word) const { return {letters.data() + word.offset, word.size}; }
};

/// Makes `parcel` the share of the owner of every `owners`th column, starting at `owner`.
void pack_share(const Block& block, std::size_t columns, std::size_t owner, std::size_t owners,
                std::vector<char>& parcel);
/// The share lasts as long as the parcel's bytes do.
Share unpack_share(const std::vector<char>& parcel);

}  // namespace roughcut
