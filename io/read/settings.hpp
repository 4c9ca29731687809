#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "options/options.hpp"

namespace roughcut {

enum class Format { csv, arff, libsvm, cxt, hdf5, parquet };
enum class Quoting { doubled, backslash, single, none };
enum class DateOrder { dmy, mdy, ymd };
enum class Spellings { merge, keep };

/// What the user has settled. Whatever is unset is inferred.
struct ReadSettings {
  std::optional<Format> format;
  /// ' ' stands for runs of spaces and tabs.
  std::optional<char> separator;
  std::optional<Quoting> quoting;
  std::optional<char> decimal;
  std::optional<DateOrder> dates;
  std::optional<Spellings> spellings;
  std::optional<bool> header;
  std::optional<std::size_t> skip_lines;
  std::optional<std::size_t> skip_units;
  std::optional<std::size_t> skip_footer;
  std::string encoding;
  std::string dataset;
  /// For a file of labels.
  bool one_column = false;
  /// Whether the run has such a file.
  bool has_labels = false;
  /// Whether to ask about any whole number that a double would round, and not just those that become equal.
  bool keeps_digits = false;
  bool usual_gap_marks = true;
  std::vector<std::string> given_gap_marks;

  /// The usual marks do not count in a format that declares its categories.
  bool marks_gap(std::string_view text, bool declared = false) const;
};

/// The options that `load_table` reads.
OptionGroup reading_options();

ReadSettings read_settings(const Options& options);

}  // namespace roughcut
