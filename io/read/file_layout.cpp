#include "read/file_layout.hpp"

#include <array>
#include <utility>

#include "read/formats.hpp"
#include "read/signatures.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

Format format_of(std::string_view head, const ReadSettings& settings) {
  if (settings.format) return *settings.format;
  if (settings.separator) return Format::csv;
  if (looks_like_arff(head)) return Format::arff;
  if (looks_like_cxt(head)) return Format::cxt;
  return looks_like_libsvm(head) ? Format::libsvm : Format::csv;
}

std::optional<FileLayout> layout_of(std::string_view head, bool is_whole, const ReadSettings& settings) {
  const Format format = format_of(head, settings);
  if (format == Format::hdf5) throw LineFault(0, "this is no HDF5 file");
  if (format == Format::parquet) throw LineFault(0, "this is no Parquet file");
  if (format == Format::csv) return delimited_layout(head, is_whole, settings);
  auto layout = format == Format::arff  ? arff_layout(head, is_whole)
                : format == Format::cxt ? cxt_layout(head, is_whole)
                                        : libsvm_layout(head);
  if (!layout) return layout;
  layout->format = format;
  layout->has_names = true;
  layout->decimal = '.';
  // Each line is a record.
  layout->dialect.quoting = Quoting::none;
  return layout;
}

}  // namespace

std::optional<FileLayout> find_layout(std::string_view head, bool is_whole, const ReadSettings& settings) {
  refuse_other_formats(head);
  LineCursor skipped{without_byte_order_mark(head)};
  while (skipped.lines < settings.skip_lines.value_or(0) && !skipped.rest.empty()) skipped.take();
  if (skipped.rest.empty()) return is_whole ? std::optional(FileLayout{}) : std::nullopt;
  try {
    refuse_binary(skipped.rest);
    std::optional<FileLayout> layout = layout_of(skipped.rest, is_whole, settings);
    if (!layout) return layout;
    layout->data_offset += head.size() - skipped.rest.size();
    layout->data_line += skipped.lines;
    for (Question& question : layout->questions) question.line += skipped.lines;
    layout->footer_lines = settings.skip_footer.value_or(layout->footer_lines);
    for (ColumnLayout& column : layout->columns) {
      require_utf8(column.name, 0);
      column.name = composed(column.name);
    }
    return layout;
  } catch (const LineFault& fault) {
    throw LineFault(skipped.lines + fault.line(), "{}", fault.what());
  }
}

std::string describe_layout(const FileLayout& layout) {
  if (layout.format != Format::csv) {
    return std::array{"", "ARFF", "LIBSVM", "Burmeister context", "HDF5", "Parquet"}[static_cast<std::size_t>(
        layout.format)];
  }
  const char separator = layout.dialect.separator;
  const std::string sign = separator == '\t'  ? "tabs"
                           : separator == ' ' ? "spaces"
                                              : fmt::format("'{}'", separator);
  return fmt::format("text separated by {}, {} header, decimal {}, rows from line {}", sign,
                     layout.has_names ? "with a" : "with no", layout.decimal == ',' ? "comma" : "point",
                     layout.data_line);
}

}  // namespace roughcut
