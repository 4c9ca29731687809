#include <cstdint>

#include "whole_table.hpp"

/// The formats that declare their shape: ARFF, LIBSVM and Burmeister contexts. Every input goes to all three,
/// and to the test that tells them apart.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace roughcut;
  const std::string text(bytes, bytes + size);
  for (const Format format : {Format::arff, Format::libsvm, Format::cxt}) {
    ReadSettings settings;
    settings.format = format;
    fuzz::check_table(text, settings);
  }
  if (size < 64) fuzz::check_table(text, {});
  return 0;
}
