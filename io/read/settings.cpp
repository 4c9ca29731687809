#include "read/settings.hpp"

#include <cctype>
#include <map>

#include "error.hpp"
#include "read/limits.hpp"

namespace roughcut {
namespace {

char separator_named(const std::string& word) {
  static const std::map<std::string, char> named{{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'},
                                                 {"\\t", '\t'},  {"bar", '|'},       {"space", ' '}};
  if (named.contains(word)) return named.at(word);
  const auto first = static_cast<unsigned char>(word[0]);
  if (word.size() == 1 && first < 0x80 && std::isalnum(first) == 0 &&
      word.find_first_of("\"'.+-\r\n") == std::string::npos) {
    return word[0];
  }
  throw Error(ExitCode::usage, "--separator takes comma, semicolon, tab, bar, space or one sign, not '{}'",
              word);
}

}  // namespace

OptionGroup reading_options() {
  return {
      "Reading the table",
      {
          {"categorical", "COLS", "read these columns as categories, whatever they hold", "", true},
          {"numeric", "COLS", "read these columns as numbers; their other cells become gaps", "", true},
          {"na", "TEXTS", "what marks a gap, in place of ?, NA, NaN, null, #N/A and the like", "", true},
          {"na-also", "TEXTS", "what marks a gap, beside those", "", true},
          with_role(Role::input,
                    {"labels", "FILE", "the target, kept apart: one value for each row", "", true}),
          {"spellings", "merge|keep", "whether Yes, yes and yes. are one category; by default it is asked"},
          {"format", "csv|arff|libsvm|cxt|hdf5|parquet", "by default, what the content shows"},
          {"separator", "SIGN", "comma, semicolon, tab, bar, space (runs of them) or any one sign"},
          {"quote", "double|backslash|single|none", "how cells are quoted; backslash is \"a \\\" b\""},
          {"decimal", "point|comma", "the decimal mark; the other one then marks thousands"},
          {"dates", "dmy|mdy|ymd", "the order of day, month and year in 01/02/03"},
          {"header", "yes|no", "whether the first row names the columns; else they are V1, V2, ..."},
          {"skip-lines", "N", "lines above the table, such as a title"},
          {"skip-units", "N", "rows between the header and the data, such as units"},
          {"skip-footer", "N", "lines below the data, such as totals; empty ones do not count"},
          {"encoding", "NAME", "the text's encoding if not UTF-8, such as windows-1252 or utf-16"},
          {"dataset", "PATH", "the 2-D dataset to read from an HDF5 file that has several"},
          with_role(
              Role::incidental,
              {"memory", "MB", "what a rank may use for the table; by default its share of free memory"}),
      }};
}

ReadSettings read_settings(const Options& options) {
  ReadSettings settings;
  if (options.has("format")) settings.format = options.choice<Format>("format");
  if (options.has("separator")) settings.separator = separator_named(options.text("separator"));
  if (options.has("quote")) settings.quoting = options.choice<Quoting>("quote");
  if (options.has("decimal")) settings.decimal = options.text("decimal") == "comma" ? ',' : '.';
  if (options.has("dates")) settings.dates = options.choice<DateOrder>("dates");
  if (options.has("header")) settings.header = options.flag("header");
  if (options.has("skip-lines")) settings.skip_lines = options.whole("skip-lines", 0, most_rows);
  if (options.has("skip-units")) settings.skip_units = options.whole("skip-units", 0, 100);
  if (options.has("skip-footer")) settings.skip_footer = options.whole("skip-footer", 0, 1000);
  if (options.has("encoding")) settings.encoding = options.text("encoding");
  if (options.has("dataset")) settings.dataset = options.text("dataset");
  if (options.has("spellings")) settings.spellings = options.choice<Spellings>("spellings");
  settings.has_labels = options.has("labels");
  settings.usual_gap_marks = !options.has("na");
  settings.given_gap_marks = options.list("na");
  for (std::string& mark : options.list("na-also")) settings.given_gap_marks.push_back(std::move(mark));
  return settings;
}

}  // namespace roughcut
