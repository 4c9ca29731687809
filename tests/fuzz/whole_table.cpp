#include "whole_table.hpp"

#include <algorithm>

#include "read/fingerprint.hpp"
#include "read/formats.hpp"
#include "read/stream_chunks.hpp"
#include "read/totals.hpp"
#include "read/typing.hpp"
#include "table/cell_text.hpp"

namespace roughcut::fuzz {
namespace {

/// The program's memory budget stops larger ones.
constexpr std::int64_t most_libsvm_columns = 200;

std::vector<RawColumn> read_raw(const std::string& text, const FileLayout& layout, std::size_t chunk_bytes) {
  std::size_t at = 0;
  const auto stream = [&](std::string& out, std::size_t count) {
    const std::string_view piece = std::string_view(text).substr(at, count);
    out += piece;
    at += piece.size();
    return piece.size();
  };
  std::vector<RawColumn> raw(layout.columns.size());
  std::vector<RawColumn*> targets;
  targets.reserve(raw.size());
  for (RawColumn& column : raw) targets.push_back(&column);
  StreamChunks chunks(stream, layout, chunk_bytes);
  Block parsed;
  for (std::string chunk = chunks.next(); !chunk.empty(); chunk = chunks.next()) {
    if (!is_line_end(chunk.back())) chunk += '\n';
    // A copy of just this size, so that a read past its end is caught.
    const std::vector<char> exact(chunk.begin(), chunk.end());
    parse_block({exact.data(), exact.size()}, layout, parsed);
    std::vector<char> parcel;
    pack_share(parsed, raw.size(), 0, 1, parcel);
    const Share share = unpack_share(parcel);
    if (share.fault) throw LineFault(*share.fault);
    const std::uint64_t first_line = 1;
    append_shares({&share, 1}, {&first_line, 1}, targets);
  }
  return raw;
}

/// The columns' fingerprints, or none if the text is refused.
std::optional<std::vector<std::uint64_t>> read_table(const std::string& text, const FileLayout& layout,
                                                     const ReadSettings& settings, std::size_t chunk_bytes) {
  std::vector<std::uint64_t> prints;
  try {
    std::vector<RawColumn> raw = read_raw(text, layout, chunk_bytes);
    for (std::size_t place = 0; place < raw.size(); ++place) {
      const std::size_t rows = raw[place].cells.size();
      if (rows > 0) totals_signs(raw[place], 0, rows - 1, layout.decimal.value_or('.'));
      Column column;
      Remarks remarks;
      const bool is_target = place + 1 == raw.size();
      const Typed typed = type_column(raw[place], {settings, layout, place, "x", {}, false, false, is_target},
                                      column, remarks);
      prints.push_back(typed == Typed::done ? remarks.notes.size() + 10 * remarks.questions.size() : 100);
      if (typed != Typed::done) continue;
      for (const double cell : column.values) {
        require(!is_word(cell) && !std::isinf(cell) && cell_text(column, cell).empty() == is_missing(cell));
      }
      prints.push_back(fingerprint_of(column));
    }
  } catch (const LineFault&) {
    return std::nullopt;
  }
  return prints;
}

}  // namespace

void check_table(const std::string& text, const ReadSettings& settings) {
  std::optional<FileLayout> layout;
  try {
    layout = find_layout(text + '\n', true, settings);
    require(layout.has_value());
    if (layout->format == Format::libsvm) {
      LibsvmSurvey indices;
      survey_libsvm_rows(std::string_view(text).substr(std::min(layout->data_offset, text.size())), indices);
      if (indices.last > most_libsvm_columns) return;
      add_libsvm_columns(indices, *layout);
    }
  } catch (const LineFault&) {
    return;
  }
  if (layout->columns.empty()) return;
  require(read_table(text, *layout, settings, text.size() + 1) == read_table(text, *layout, settings, 7));
}

}  // namespace roughcut::fuzz
