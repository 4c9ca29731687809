#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "read/question.hpp"

namespace roughcut {

struct WrittenNumber {
  /// Finite. A percentage is its hundredth part.
  double value;
  /// A currency sign, "%", or whatever else follows the digits.
  std::string unit;
  /// Whether the unit is no known sign, so that the whole may as well be a name, like 5more.
  bool may_be_name;
};

/// A number as people write it: with thousands marks, in any script's digits, with a sign before or after it
/// or brackets for a minus, with a unit.
std::optional<WrittenNumber> parse_number(std::string_view text, char decimal);

/// The value of a number that cannot be a name.
std::optional<double> number_value(std::string_view text, char decimal);

inline char other_decimal(char decimal) {
  return decimal == '.' ? ',' : '.';
}

/// The question on a number like 1,234 in a file that shows no decimal mark.
Question doubtful_mark(std::string_view number, std::uint64_t line);

/// Whether it is an IPv4 address, which may pass for a number with thousands points: 192.168.100.101.
bool is_address(std::string_view text);

/// Infinity in any spelling, or a number too large for a double.
bool is_infinite(std::string_view text);

}  // namespace roughcut
