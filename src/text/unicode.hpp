#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace roughcut {

bool is_utf8(std::string_view text);

/// Text with its accents composed (NFC), so that what looks the same is the same.
std::string composed(std::string_view text);

/// What is left of a text without its letter case, letter width, kinds of space and final full stop.
std::string folded(std::string_view text);

/// Text with other scripts' digits, signs and spaces turned into ASCII ones.
std::string with_ascii_digits(std::string_view text);

/// The bytes of the currency sign that starts `text`, or 0.
std::size_t currency_size(std::string_view text);

}  // namespace roughcut
