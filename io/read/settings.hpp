#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "options/options.hpp"

namespace roughcut {

enum class Format { csv, arff, libsvm, cxt, hdf5 };
enum class Quoting { doubled, backslash, single, none };
enum class DateOrder { dmy, mdy, ymd };

/// What the user has settled. Whatever is unset is inferred.
struct ReadSettings {
  std::optional<Format> format;
  /// ' ' stands for runs of spaces and tabs.
  std::optional<char> separator;
  std::optional<Quoting> quoting;
  std::optional<char> decimal;
  std::optional<DateOrder> dates;
  std::optional<bool> header;
  std::optional<std::size_t> skip_lines;
  std::optional<std::size_t> skip_units;
  std::optional<std::size_t> skip_footer;
  std::string encoding;
  std::string dataset;
  /// Texts that mark a gap, as an empty cell always does.
  std::vector<std::string> gap_marks = {"?",    "NA",   "N/A",  "n/a",  "NaN", "nan",
                                        "null", "NULL", "#N/A", "<NA>", "NaT", "\\N"};
};

/// The options that `load_table` reads.
OptionGroup reading_options();

ReadSettings read_settings(const Options& options);

}  // namespace roughcut
