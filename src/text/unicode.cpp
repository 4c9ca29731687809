#include "text/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

namespace roughcut {
namespace {

/// The first letter, or -1 if the text is not UTF-8, and its size.
std::pair<std::int32_t, std::size_t> first_letter(std::string_view text) {
  std::int32_t letter = -1;
  std::size_t size = 0;
  U8_NEXT(text.data(), size, text.size(), letter);
  return {letter, size};
}

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
}

std::string normalized(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink sink(&result);
  if (const icu::Normalizer2* normalizer = form(status))
    normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
  return result;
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
  return letter > 0 && u_charType(letter) == U_SPACE_SEPARATOR ? ' ' : '\0';
}

}  // namespace

bool is_utf8(std::string_view text) {
  for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    std::int32_t letter = 0;
    std::tie(letter, size) = first_letter(text);
    if (letter < 0) return false;
  }
  return true;
}

std::string composed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : normalized(text, icu::Normalizer2::getNFCInstance);
}

std::string folded(std::string_view text) {
  std::string key =
      is_ascii(text) ? std::string(text) : normalized(text, icu::Normalizer2::getNFKCCasefoldInstance);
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
  return letter > 0 && u_charType(letter) == U_CURRENCY_SYMBOL ? size : 0;
}

}  // namespace roughcut
