#include "text/terms.hpp"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>

#include <cctype>
#include <charconv>
#include <memory>
#include <stdexcept>

namespace roughcut {
namespace {

void check(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
}

/// Undoes a URL's escapes, and parts what ICU would keep whole: example.com, first_name.
std::string without_punctuation(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (unsigned char escaped = 0;
        byte == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i] + 3, escaped, 16).ptr == &text[i] + 3) {
      byte = escaped;
      i += 2;
    }
    plain += std::ispunct(byte) != 0 && byte != '\'' ? ' ' : static_cast<char>(byte);
  }
  return plain;
}

}  // namespace

std::string terms_of(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  const icu::Normalizer2* const folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
  check(status);
  icu::UnicodeString folded =
      folder->normalize(icu::UnicodeString::fromUTF8(without_punctuation(text)), status);
  check(status);
  folded.findAndReplace(u"\u2019", u"'");
  breaks->setText(folded);
  std::string terms;
  for (int start = 0, end = breaks->next(); end != icu::BreakIterator::DONE;
       start = end, end = breaks->next()) {
    if (breaks->getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
    folded.tempSubStringBetween(start, end).toUTF8String(terms) += ' ';
  }
  return terms;
}

}  // namespace roughcut
