#include <cstdint>

#include "whole_table.hpp"

/// Delimited text, with all that is inferred of it. The first byte picks the options.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace roughcut;
  if (size == 0) return 0;
  ReadSettings settings;
  settings.format = Format::csv;
  const int choice = bytes[0];
  if ((choice & 7) < 4) settings.quoting = static_cast<Quoting>(choice & 3);
  if ((choice & 8) != 0) settings.header = (choice & 1) != 0;
  if ((choice & 16) != 0) settings.decimal = ',';
  if ((choice & 64) != 0) settings.spellings = Spellings::merge;
  if ((choice & 128) != 0) settings.skip_footer = settings.skip_lines = settings.skip_units = 1;
  fuzz::check_table({bytes + 1, bytes + size}, settings);
  return 0;
}
