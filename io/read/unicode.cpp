#include "read/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "read/fault.hpp"

namespace roughcut {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// The first letter, or -1 if the text is not UTF-8, and its size.
std::pair<std::int32_t, std::size_t> first_letter(std::string_view text) {
  std::int32_t letter = -1;
  const auto size = utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &letter);
  return {letter, std::max<utf8proc_ssize_t>(size, 1)};
}

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
}

std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto size =
      utf8proc_map(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(bytes), size);
}

/// 0 for a letter that has none.
char ascii_twin(std::int32_t letter) {
  // Arabic, Persian, Devanagari, Bengali and Thai digits.
  for (const std::int32_t zero : {0x660, 0x6f0, 0x966, 0x9e6, 0xe50}) {
    if (letter >= zero && letter <= zero + 9) return static_cast<char>('0' + letter - zero);
  }
  if (letter >= 0xff01 && letter <= 0xff5e) return static_cast<char>(letter - 0xfee0);
  if (letter == U'−' || letter == U'–') return '-';
  if (letter == U'’') return '\'';
  if (letter == 0x66b) return '.';
  return letter > 0 && utf8proc_category(letter) == UTF8PROC_CATEGORY_ZS ? ' ' : '\0';
}

}  // namespace

void require_utf8(std::string_view text, std::uint64_t line) {
  if (std::all_of(text.begin(), text.end(), [](unsigned char c) { return c > 0 && c < 0x80; })) return;
  if (text.find('\0') != std::string_view::npos)
    throw LineFault(line, "a NUL byte is no part of a text table");
  while (!text.empty()) {
    const auto [letter, size] = first_letter(text);
    if (letter < 0) {
      throw LineFault(line, "the text is not UTF-8; name its encoding, as in --encoding windows-1252");
    }
    text.remove_prefix(size);
  }
}

std::string composed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : mapped(text, 0);
}

std::string folded(std::string_view text) {
  std::string key = is_ascii(text) ? std::string(text)
                                   : mapped(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  for (char& c : key) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  key.erase(std::unique(key.begin(), key.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
            key.end());
  if (key.size() > 1 && key.back() == '.') key.pop_back();
  return key;
}

std::string with_ascii_digits(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  std::string plain;
  while (!text.empty()) {
    const auto [letter, size] = first_letter(text);
    if (const char twin = ascii_twin(letter); twin != 0) {
      plain += twin;
    } else {
      plain += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return plain;
}

std::size_t currency_size(std::string_view text) {
  if (text.empty()) return 0;
  const auto [letter, size] = first_letter(text);
  return letter > 0 && utf8proc_category(letter) == UTF8PROC_CATEGORY_SC ? size : 0;
}

}  // namespace roughcut
