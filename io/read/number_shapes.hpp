#pragma once

#include <cstdint>
#include <string_view>

/// A number's value does not show its padding, which tells the code 007 from 7 and the version 3.10 from 3.1.
/// So the parser keeps a set of bits for each column, which say how its numbers were written. Only a column
/// whose bits hint at such texts is read again, with its spellings.
namespace roughcut::shapes {

using Set = std::uint64_t;

/// Whole numbers such as 7, 07, and 007 or longer.
inline constexpr Set one_digit = 4;
inline constexpr Set padded_to_two = 8;
inline constexpr Set padded_to_more = 16;

/// A number with this many decimals. The bit lies in the byte that the mark has among the text's last 8.
constexpr Set decimals(std::size_t count) {
  return Set{1} << 8 * (7 - count);
}

/// Such a number whose last digit is 0.
constexpr Set padded(std::size_t count) {
  return decimals(count) << 1;
}

/// The bits for a number's text, which is not empty.
inline Set of(std::string_view text, char decimal) {
  const Set both = text.back() == '0' ? 3 : 1;
  Set set = 0;
  for (std::size_t count = 1; count <= 3 && count < text.size(); ++count)
    set |= text[text.size() - 1 - count] == decimal ? both * decimals(count) : 0;
  // One test of both bytes, since a branch on just the first could not be predicted.
  const bool starts_padded = text.size() > 1 && static_cast<unsigned>(text[0] * 256 + text[1] - 0x3030) < 10;
  if (starts_padded && text.find(decimal) == std::string_view::npos)
    return text.size() == 2 ? padded_to_two : padded_to_more;
  return text.size() == 1 ? one_digit : set;
}

/// Whether a column holds 007, or may hold both 07 and 7. Months and hours, padded to two digits, do neither.
inline bool hints_at_codes(Set set) {
  return (set & padded_to_more) != 0 || ((set & padded_to_two) != 0 && (set & one_digit) != 0);
}

/// Whether a column may hold both 3.1 and 3.10.
inline bool mixes_padding(Set set) {
  return ((set & decimals(1)) != 0 && (set & (padded(2) | padded(3))) != 0) ||
         ((set & decimals(2)) != 0 && (set & padded(3)) != 0);
}

}  // namespace roughcut::shapes
